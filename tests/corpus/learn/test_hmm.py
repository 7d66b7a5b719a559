import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from scipy.stats import norm

from corpus.learn.hmm.graph import Graph, State, phrase_graph
from corpus.learn.hmm.mixtures import Mixtures, densities, moments
from corpus.learn.hmm.paths import forward_backward, viterbi
from corpus.learn.hmm.phones import PhoneModels
from corpus.learn.hmm.tying import tie
from schemas.experiment_models import Hmm


def test_paths_equal_hmmlearns():
    rng = np.random.default_rng(0)
    reference = GaussianHMM(3, init_params="")
    reference.startprob_, reference.transmat_ = np.array([1.0, 0, 0]), rng.dirichlet(np.ones(3), 3)
    reference.means_, reference.covars_ = rng.normal(size=(3, 2)), (variances := rng.uniform(0.5, 2, (3, 2)))
    frames = rng.normal(size=(40, 2))
    mixtures = Mixtures(reference.means_[:, None], variances[:, None], np.ones((3, 1)), np.zeros(3), np.zeros(2))
    emissions, _ = densities(moments(frames), mixtures.projection())
    graph = Graph([], *np.divmod(np.arange(9), 3), np.array([0]), np.arange(3))
    arcs = np.log(reference.transmat_).ravel()

    likelihood, occupancy, uses = forward_backward(graph, arcs, emissions)
    assert likelihood == pytest.approx(reference.score(frames))
    assert occupancy == pytest.approx(reference.predict_proba(frames), abs=1e-9)
    assert viterbi(graph, arcs, emissions) == pytest.approx(reference.decode(frames)[0])
    reference.set_params(n_iter=1, params="t").fit(frames)
    assert uses.reshape(3, 3) / uses.reshape(3, 3).sum(1, keepdims=True) == pytest.approx(reference.transmat_)


def test_a_mixtures_density_equals_scipys():
    means, weights = np.array([[[-1.0], [2.0]]]), np.array([[0.3, 0.7]])
    mixtures = Mixtures(means, np.full((1, 2, 1), 4.0), weights, np.zeros(1), np.zeros(1))
    x = np.linspace(-3, 3, 7)
    expected = 0.3 * norm.pdf(x, -1, 2) + 0.7 * norm.pdf(x, 2, 2)
    assert np.exp(densities(moments(x[:, None]), mixtures.projection())[0][:, 0]) == pytest.approx(expected)


@pytest.mark.parametrize(("frames", "possible"), [(8, False), (9, True)])
def test_every_phone_takes_three_frames_and_pauses_are_optional(frames, possible):
    graph = phrase_graph([["l", "a"], ["b"]])
    assert (viterbi(graph, np.zeros(len(graph.sources)), np.zeros((frames, len(graph.states)))) == 0) == possible


def test_baum_welch_finds_the_phones_from_a_flat_start():
    rng = np.random.default_rng(0)
    levels = {"sil": -5, "b": 2, "a": 6}
    spoken = [
        (np.concatenate([rng.normal(levels[p], 0.5, (rng.integers(6, 12), 1)) for p in ["sil", *word, "sil"]]), word)
        for word in ["ba", "ab"] * 20
    ]
    utterances = [(frames, phrase_graph([word])) for frames, word in spoken]
    model = PhoneModels.flat(utterances[0][1].states, np.concatenate([frames for frames, _ in spoken]))
    likelihoods = []
    for _ in range(8):
        counts = model.count(utterances)
        likelihoods.append(counts.likelihood)
        model = model.updated(counts)
    assert np.diff(likelihoods).min() > -0.1
    for phone, level in levels.items():
        assert model.mixtures.means[model.tying[State("", phone, "", 1)]].item() == pytest.approx(level, abs=0.4)


def test_the_tree_ties_contexts_that_sound_alike():
    rng = np.random.default_rng(0)
    levels = {"m": 3, "n": 3, "s": 0, "t": 0, "k": 0}
    sums = {State(left, "a", "sil", 0): moments(rng.normal(mean, 1, (500, 1))).sum(0) for left, mean in levels.items()}
    sums |= {State("sil", phone, "a", 0): moments(rng.normal(size=(500, 1))).sum(0) for phone in levels}
    tying = tie(sums, np.full(1, 0.01), Hmm())
    m, n, s, t, k, unseen = (tying[State(left, "a", "sil", 0)] for left in "mnstkq")
    assert m == n != s == t == k
    assert unseen in (m, s)
