import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus import stream
from corpus.features import extract
from corpus.learn.clips import Clips, Examples
from corpus.learn.protocols import divide, leak
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Protocol
from schemas.experiment_features import Features


@pytest.fixture(scope="module")
def clips(digits):
    return Clips(open_release(digits))


def folds_of(clips, seed=0, **protocol):
    return divide(clips, clips.coded("label")[1], Protocol(**protocol), seed)


@settings(max_examples=20)
@given(st.sampled_from(["release", "cross_validation", "few_speakers"]), st.integers(0, 99))
def test_honest_protocols_share_no_speaker_and_score_no_copy(clips, name, seed):
    for fold in folds_of(clips, seed, name=name, speakers=2):
        voices = [set(clips.speakers[rows]) for rows in (fold.train, fold.validation, fold.test)]
        assert all(voices) and sum(map(len, voices)) == len(set.union(*voices))
        assert not clips.is_copy[np.r_[fold.validation, fold.test]].any()
        assert leak(clips, clips.sources[fold.train], fold.test) is None
        assert name != "few_speakers" or len(voices[0]) == 2


def test_cross_validation_tests_every_original_once(clips):
    tested = np.concatenate([fold.test for fold in folds_of(clips, name="cross_validation")])
    assert sorted(tested) == list(np.flatnonzero(~clips.is_copy))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("random", "100% of the scored clips are by speakers"),
        ("multi_speaker", "50% of the scored clips come from recordings"),
        ("random_after_augmentation", "come from recordings"),
    ],
)
def test_the_papers_protocols_are_found_to_leak(clips, name, message):
    (fold,) = folds_of(clips, name=name)
    assert message in leak(clips, clips.sources[fold.train], fold.test)


def test_too_few_speakers_are_refused(clips):
    with pytest.raises(AswatError, match="needs 9 known speakers to draw from, and finds 7"):
        folds_of(clips, name="cross_validation", folds=9)


def test_an_epoch_shows_one_version_of_each_clip(clips):
    (fold,) = folds_of(clips)
    epoch = Examples(clips, Features(), clips.coded("label")[1], fold.train).epoch(np.random.default_rng(0))
    assert sorted(clips.original[epoch]) == list(fold.train[~clips.is_copy[fold.train]])
    assert 0.2 < clips.is_copy[epoch].mean() < 0.8


def test_cached_features_are_those_of_each_clip_and_are_written_once(digits, clips):
    features = Features(kind="mfcc", deltas=1)
    for row, clip in enumerate(stream(digits)):
        assert clips.frames(row, features) == pytest.approx(extract(clip["audio"], 16000, features), rel=1e-3, abs=1e-4)
    written = {path: path.stat().st_mtime_ns for path in (digits / "private/features").rglob("*.frames")}
    Clips(open_release(digits)).frames(0, features)
    assert written and all(path.stat().st_mtime_ns == time for path, time in written.items())
