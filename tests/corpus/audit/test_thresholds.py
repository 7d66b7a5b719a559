import numpy as np
import pytest
import soundfile

from benchmarks.planting import DAMAGE
from corpus.audit.thresholds import Measured, breaches
from schemas.quality import Thresholds
from tests.corpus.audit.corpora import build, decide, flags, place
from tests.support import PATTERN, RATE, copy_digits, digit, hiss, notices

ANY_LOSS = {"max_rejected_share": 1, "max_shrink": 1}


@pytest.fixture
def folder(data, tmp_path):
    """Ten good clips, and one for each fault, named after it."""
    copy_digits(data, tmp_path / "clips")
    word = digit(data, "one", 3, 2)
    faulty = {fault: damage(word, np.random.default_rng(0)) for fault, damage in DAMAGE.items()}
    faulty["cut_off"] = word[: np.abs(word).argmax()], RATE
    faulty["square"] = np.clip(5000 * word, -1, 1), RATE
    for fault, sound in faulty.items():
        soundfile.write(tmp_path / f"clips/one/{fault}_NO_1.flac", *sound)
    return tmp_path


def at(fault):
    return f"clips/one/{fault}_NO_1.flac"


def test_the_defaults_reject_only_the_unusable_and_flag_the_doubtful(folder):
    rows = build(folder)
    assert notices(folder / "out") == {at("square"): "clipped"}
    assert len(rows) == 14
    assert {(flag.source, flag.kind) for flag in flags(folder)} == {(at(fault), fault) for fault in DAMAGE}


def test_a_threshold_rejects_with_the_measurement_and_its_own_name(folder):
    build(
        folder,
        quality={"reject": {"min_bandwidth_hz": 4500, "min_snr_db": 3, "max_clipped_share": False}},
        limits=ANY_LOSS,
    )
    rejected = notices(folder / "out")
    assert (rejected[at("narrow_band")], rejected[at("noisy")]) == ("narrow_band", "noisy")
    assert "clipped" not in rejected.values()
    assert "Hz (quality.reject.min_bandwidth_hz is 4500)" in (folder / "out/private/rejected.csv").read_text()


def test_a_clip_that_a_person_accepted_is_neither_rejected_nor_flagged_again(folder):
    decide(folder, build(folder)[at("narrow_band")])
    assert at("narrow_band") in build(folder, quality={"reject": {"min_bandwidth_hz": 4500}})
    assert at("narrow_band") not in notices(folder / "out", "flagged")


def test_a_fault_of_the_whole_corpus_flags_only_its_worst_clips(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    rows = build(tmp_path, quality={"flag": {"min_snr_db": 100}, "most_flags": 3})
    *worst, common = flags(tmp_path)
    assert [flag.source for flag in worst] == sorted(rows, key=lambda source: rows[source]["snr_db"])[:3]
    assert (common.kind, common.detail) == ("common_fault", "10 of 10 clips are noisy; the 3 worst are flagged")


def test_the_speaking_rate_and_the_share_of_speech(data, tmp_path):
    copy_digits(data, tmp_path / "clips", speakers=[1], labels=("one", "six", "two", "nine"))
    soundfile.write(tmp_path / place("two", 1), np.pad(digit(data, "two"), 6 * RATE) + hiss(13, 0.0005), RATE)
    soundfile.write(
        tmp_path / place("nine", 1), np.concatenate([digit(data, "nine", 1, n) for n in range(1, 11)]), RATE
    )
    labels = {"one": "ذهب الولد إلى المدرسة في الصباح الباكر مع أخيه", "six": "سِتَّةٌ", "two": "اثنان", "nine": "لا"}
    build(tmp_path, {"path": "clips", "pattern": PATTERN, "segment": "never"}, labels=labels)
    expected = {place("one", 1): "too_fast", place("two", 1): "little_speech", place("nine", 1): "too_slow"}
    assert notices(tmp_path / "out", "flagged") == expected


@pytest.mark.parametrize("name", Thresholds.model_fields)
def test_every_threshold_catches_what_is_past_it_and_nothing_unmeasured(name):
    clips = [Measured(None)._replace(**{name[4:]: value}) for value in (0.25, 0.5, 0.75, None)]
    found = [index for index, _ in breaches(clips, Thresholds(**{name: 0.5}), "flag")]
    assert found == [0 if name.startswith("min") else 2]
