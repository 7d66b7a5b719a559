import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from benchmarks.transcription import no_speech
from corpus.pretrained.mel import RATE, _slaney_bank
from corpus.text import fold
from corpus.transcribe.likeness import letters_of
from corpus.transcribe.recognise import recognise
from schemas.heard import Heard
from schemas.listening import Transcribe
from tests.talks import TINY, clear_sentences

SETTINGS = Transcribe(model=TINY, device="cpu")


@pytest.fixture(scope="module")
def spoken(data):
    return clear_sentences()[:4]


@pytest.fixture(scope="module")
def heard(spoken):
    texts = [fold(sentence.text, "plain") for sentence in spoken]
    return recognise([s.samples for s in spoken], SETTINGS, timed=True, candidates=[texts] * len(texts))


def test_most_letters_are_heard(spoken, heard):
    for sentence, draft in zip(spoken, heard, strict=True):
        assert Levenshtein.normalized_distance(letters_of(sentence.text), letters_of(draft.text)) < 0.5
        assert 0 < draft.confidence <= 1


def test_words_are_timed_in_order_and_end_with_the_speech(spoken, heard):
    for sentence, draft in zip(spoken, heard, strict=True):
        times = [time for word in draft.words for time in (word.start, word.end)]
        assert times == sorted(times)
        assert times[-1] == pytest.approx(sentence.speech[1] * 1000 / RATE, abs=700)


def test_a_clip_fits_its_own_text_best(heard):
    assert [int(np.argmax(draft.fits)) for draft in heard] == [0, 1, 2, 3]


def test_a_draft_depends_on_neither_its_batch_nor_its_level(spoken, heard):
    assert recognise([spoken[1].samples / 8], SETTINGS)[0].text == heard[1].text


def test_silence_and_noise_give_no_text(data):
    sounds = [*no_speech(), np.zeros(0, np.float32), np.ones(3, np.float32)]
    assert recognise(sounds, SETTINGS) == [Heard()] * 22


def test_a_clip_longer_than_the_window_is_heard_to_its_end(spoken):
    clip = np.concatenate([spoken[0].samples, np.zeros(30 * RATE, np.float32), spoken[2].samples])
    (draft,) = recognise([clip], SETTINGS, timed=True)
    assert draft.words[0].start < 3000 < 32_000 < draft.words[-1].end


@pytest.mark.parametrize("bands", [40, 80, 128])
def test_mel_bands_are_those_that_the_models_were_trained_on(bands):
    from librosa.filters import mel

    np.testing.assert_allclose(_slaney_bank(bands).T, mel(sr=RATE, n_fft=400, n_mels=bands), atol=1e-6)
