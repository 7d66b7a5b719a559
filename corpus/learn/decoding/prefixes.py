"""CTC prefix beam search (Hannun and others, 2014): each sentence's score sums over all of its alignments."""

import math

import numpy as np

from corpus.learn.decoding.words import Hypothesis, Prefix, Words
from corpus.learn.units import BLANK
from schemas.experiment_transcribers import Decoding

NEVER = -math.inf
Beam = dict[Prefix, list[float]]  # the log probabilities of the paths that end in a blank, and of the others


def prefix_search(logs: np.ndarray, words: Words, settings: Decoding) -> list[Hypothesis]:
    """From log probabilities as (output, token), the best sentences first."""
    beam: Beam = {words.start: [0, NEVER]}
    for frame, order in zip(logs.tolist(), (1 + np.argsort(-logs[:, 1:])).tolist(), strict=True):
        grown = _advanced(beam, frame, order, words, settings.margin)
        beam = _pruned(grown, words, settings)
    sentences: dict[tuple[str, ...], Hypothesis] = {}
    for prefix, paths in beam.items():
        for found in words.finished(prefix, _sum(*paths)):
            if same := sentences.get(found.words):  # with and without a space at its end
                found = found._replace(sound=_sum(found.sound, same.sound))
            sentences[found.words] = found
    # If every prefix is in the middle of a word, the best one's finished words are still of use.
    return sorted(sentences.values(), key=lambda found: -found.score) or [Hypothesis(next(iter(beam)).words)]


def _advanced(beam: Beam, frame: list[float], likeliest_first: list[int], words: Words, margin: float) -> Beam:
    grown: Beam = {}
    for prefix, (blank, other) in beam.items():
        repeated = other + frame[prefix.letters[-1]] if prefix.letters else NEVER
        grown[prefix] = [_sum(blank, other) + frame[BLANK], repeated]
    best = max(max(paths) + words.promise(prefix) for prefix, paths in grown.items())
    for prefix, (blank, other) in beam.items():
        either, promise = _sum(blank, other), words.promise(prefix)
        for token in likeliest_first:
            if either + frame[token] + promise < best - margin:
                break
            # A doubled letter needs a blank between its two halves.
            sound = frame[token] + (blank if prefix.letters and prefix.letters[-1] == token else either)
            for longer in words.extended(prefix, token) if sound > NEVER else ():
                paths = grown.setdefault(longer, [NEVER, NEVER])
                paths[1] = _sum(paths[1], sound)
                best = max(best, sound + words.promise(longer))
    return grown


def _pruned(grown: Beam, words: Words, settings: Decoding) -> Beam:
    ranked = sorted(((_sum(*paths) + words.promise(prefix), prefix) for prefix, paths in grown.items()), reverse=True)
    least = ranked[0][0] - settings.margin
    return {prefix: grown[prefix] for score, prefix in ranked[: settings.beam] if score >= least}


def _sum(first: float, second: float) -> float:
    """numpy's logaddexp is five times slower on single numbers."""
    if first < second:
        first, second = second, first
    return first if second == NEVER else first + math.log1p(math.exp(second - first))
