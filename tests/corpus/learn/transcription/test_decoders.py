"""Every search against the best of all paths, on cases small enough to list them."""

import math
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax, logsumexp

from corpus.learn.decoding.ctc import ctc_decoder
from corpus.learn.decoding.graphs import hmm_topology
from corpus.learn.decoding.stepwise import stepwise_search
from corpus.learn.decoding.wfst import GraphDecoder
from corpus.learn.decoding.words import Weights, Words
from corpus.learn.language.kneser_ney import estimate
from corpus.learn.language.lexicon import Lexicon
from corpus.learn.language.ngram import END, START
from corpus.learn.units import Alphabet, collapsed
from schemas.experiment_transcribers import Decoding

ALPHABET = Alphabet(["", " ", "a", "b"], "letters")
# One word starts another, one doubles a letter, two sound alike, and one is said in two ways.
ENTRIES = [("A", "a"), ("AB", "ab"), ("BB", "bb"), ("B", "b"), ("Bee", "b"), ("AB", "ba")]
NAMES = sorted({word for word, _ in ENTRIES})
seeds, few = st.integers(0, 2**32), settings(max_examples=20)


def unpruned(method):
    return Decoding(method=method, beam=100_000, margin=1e6)


def case(seed, order, open=False):
    rng = np.random.default_rng(seed)
    ngram = estimate([rng.choice(NAMES, rng.integers(1, 4)).tolist() for _ in range(6)], order, NAMES)
    weights = Weights(rng.uniform(0, 1), rng.uniform(-1, 3), rng.uniform(-4, 1))
    return rng, Words(Lexicon(ENTRIES, ALPHABET), ngram, weights, open)


def readings(text, open):
    return product(*([w for w, s in ENTRIES if s == spelled] or [spelled] * open for spelled in text.split()))


def language(words, sentence):
    weight, bonus, penalty, _ = words.weights
    spelled = [
        weight * sum(words.lexicon.spelling_model.sentence_logs(w)) - penalty for w in sentence if w not in NAMES
    ]
    return weight * sum(words.ngram.sentence_logs(sentence)) + bonus * len(sentence) + sum(spelled)


def ctc_paths(logs, open=False):
    """For each reading of each spelling, the scores of its paths."""
    by_text = defaultdict(list)
    for path in product(range(len(ALPHABET)), repeat=len(logs)):
        by_text[" ".join(ALPHABET.read(collapsed(path)).split())].append(logs[range(len(logs)), path].sum())
    paths = defaultdict(list)
    for text, scores in by_text.items():
        for sentence in readings(text, open):
            paths[sentence] += scores
    return paths


def assert_best(found, scores):
    assert found.score == pytest.approx(max(scores.values()), abs=2e-3)
    assert scores[found.words] == pytest.approx(max(scores.values()), abs=2e-3)


@few
@given(seeds, st.integers(1, 3), st.sampled_from(["beam", "hybrid"]))
def test_the_beam_scores_every_sentence_as_exhaustive_search_does(seed, order, method):
    rng, words = case(seed, order, method == "hybrid")
    logs = log_softmax(2 * rng.normal(size=(5, 4)), 1)
    scores = {s: logsumexp(paths) + language(words, s) for s, paths in ctc_paths(logs, words.open).items()}
    found = ctc_decoder(words, unpruned(method))(logs)
    assert {one.words: one.score for one in found} == pytest.approx(scores)
    assert_best(found[0], scores)


@few
@given(seeds, st.integers(1, 2), st.sampled_from(["wfst", "viterbi"]))
def test_a_graph_finds_the_best_ctc_path(seed, order, method):
    rng, words = case(seed, order)
    logs = log_softmax(2 * rng.normal(size=(5, 4)), 1)
    prior = (lambda s: language(words, s)) if method == "wfst" else (lambda s: words.weights.word_bonus * len(s))
    (found,) = ctc_decoder(words, unpruned(method))(logs)
    assert_best(found, {s: max(paths) + prior(s) for s, paths in ctc_paths(logs).items()})


@few
@given(seeds)
def test_a_trigram_graph_finds_the_best_path_when_it_may_back_off_early(seed):
    rng, words = case(seed, 3)
    logs, ngram = log_softmax(2 * rng.normal(size=(5, 4)), 1), words.ngram

    def best(context, rest):
        own = ngram.step(context, END)[0] if not rest else -math.inf
        if rest and (gram := (*context, rest[0])) in ngram.logs:
            own = ngram.logs[gram] + best(gram[-2:], rest[1:])
        return max(own, ngram.backoffs.get(context, 0) + best(context[1:], rest)) if context else own

    weight, bonus, *_ = words.weights
    scores = {s: max(paths) + weight * best((START,), s) + bonus * len(s) for s, paths in ctc_paths(logs).items()}
    assert_best(ctc_decoder(words, unpruned("wfst"))(logs)[0], scores)


@few
@given(seeds)
def test_a_graph_finds_the_best_hmm_path(seed):
    """Here each letter is one state, and state 0 is silence."""
    rng, words = case(seed, 2)
    logs, stay = 2 * rng.normal(size=(4, 4)), rng.uniform(0.2, 0.8, 4)
    scores = defaultdict(lambda: -math.inf)

    def walk(sentence, waiting, state, frame, score):
        if frame == len(logs):
            if not waiting:
                scores[sentence] = max(scores[sentence], score + language(words, sentence))
            return
        if frame:
            walk(sentence, waiting, state, frame + 1, score + np.log(stay[state]) + logs[frame, state])
        onward = [((), (0,)), *(((word,), ALPHABET.spell(spelled)) for word, spelled in ENTRIES)]
        for word, (first, *rest) in [((), waiting)] if waiting else onward:
            walk(sentence + word, rest, first, frame + 1, score + np.log(1 - stay[first]) + logs[frame, first])

    walk((), (), None, 0, 0)
    topology = hmm_topology(-np.log(stay), -np.log(1 - stay), (0,), tuple)
    assert_best(GraphDecoder(topology, words, unpruned("wfst"))(logs)[0], scores)


@few
@given(seeds, st.booleans())
def test_the_attention_beam_finds_the_best_sentence(seed, open):
    _, words = case(seed, 3, open)

    def following(prefixes):
        return log_softmax([np.random.default_rng([seed, *prefix]).normal(size=4) for prefix in prefixes], 1)

    scores = defaultdict(lambda: -math.inf)
    for tokens in (tokens for length in range(5) for tokens in product((1, 2, 3), repeat=length)):
        sound = sum(following([tokens[:at]])[0, token] for at, token in enumerate((*tokens, 0)))
        if "  " not in f" {(text := ALPHABET.read(tokens))}":
            for sentence in readings(text, open):
                scores[sentence] = max(scores[sentence], sound + language(words, sentence))
    assert_best(stepwise_search(following, 4, words, unpruned("beam"))[0], scores)


def test_the_hybrid_mends_a_doubtful_word_and_spells_a_clear_one():
    alphabet = Alphabet.of(["باب بيت تاب"], "letters")
    lexicon, ngram = Lexicon([("باب", "باب"), ("بيت", "بيت")], alphabet), estimate([["باب", "بيت"]], 2)

    def written(method, sureness):
        chances = np.eye(len(alphabet))[alphabet.encode("تاب بيت")] + 1e-7
        chances[0, alphabet.encode("تب")] = sureness, 1 - sureness
        words = Words(lexicon, ngram, Weights(), method == "hybrid")
        return " ".join(ctc_decoder(words, Decoding(method=method))(np.log(chances))[0].words)

    assert written("greedy", 0.7) == written("hybrid", 0.9999) == "تاب بيت"
    assert written("hybrid", 0.7) == written("beam", 0.9999) == "باب بيت"


@pytest.mark.parametrize("method", ["greedy", "viterbi", "wfst", "beam", "hybrid"])
def test_silence_is_no_words(method):
    logs = np.log(np.tile([0.9997, 1e-4, 1e-4, 1e-4], (3, 1)))
    assert ctc_decoder(case(0, 2, method == "hybrid")[1], Decoding(method=method))(logs)[0].words == ()
