import pytest

from corpus.transcribe.align.track import track_of
from schemas.heard import Gap, Heard, Outline, Word


def track(*lengths_ms):
    """Of one passage, in which a word of three letters is said for each of these lengths."""
    ends = [sum(lengths_ms[: count + 1]) for count in range(len(lengths_ms))]
    words = tuple(Word("كتب", end - length, end) for end, length in zip(ends, lengths_ms, strict=True))
    gaps = (Gap(0, 0, 0, 40), Gap(ends[-1], ends[-1] + 500, ends[-1], 40))
    return track_of(Outline(gaps, ((0, ends[-1]),)), [Heard("كتب", 0.5, words)])


@pytest.mark.parametrize("length_ms", [300, 1600])
def test_a_steady_speaker_skips_nothing_however_slow(length_ms):
    assert track(*[length_ms] * 5).letters == "كتب" * 5


def test_speech_that_the_recogniser_skipped_takes_room():
    before, skipped, after = track(300, 300, 2300, 300, 300).letters.partition("\0" * 7)
    assert (before, bool(skipped), after) == ("كتب" * 2, True, "كتب" * 3)
