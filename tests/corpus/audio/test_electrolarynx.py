import numpy as np
import pytest
import soundfile

from corpus.audio.electrolarynx import electrolarynx
from corpus.features import extract
from schemas.experiment_features import Features


@pytest.mark.parametrize("pitch_hz", [80, 113.7])
def test_the_pitch_is_flat_and_the_vocal_tract_is_kept(data, pitch_hz):
    word, rate = soundfile.read(data / "speech-commands-digits/five/00000001_NO_01.flac", dtype="float32")
    buzzing = electrolarynx(word, rate, pitch_hz)
    assert (buzzing.shape, buzzing.dtype) == (word.shape, np.float32)
    assert buzzing.std() == pytest.approx(word.std(), rel=0.01)

    settings = Features(lpc_order=18, extras=("pitch",))
    before, after = (extract(sound, rate, settings) for sound in (word, buzzing))
    voiced = after[:, 41] > 0.8
    assert voiced.mean() > 0.7 > (before[:, 41] > 0.8).mean()
    assert np.quantile(100 * 2 ** after[voiced, 40], [0.05, 0.95]) == pytest.approx(pitch_hz, rel=0.02)
    loud = np.argsort(before[:, :40].max(1))[-20:]
    assert np.corrcoef(before[loud, :30].ravel(), after[loud, :30].ravel())[0, 1] > 0.9


@pytest.mark.parametrize("samples", [np.zeros(0), np.zeros(800), np.full(1, 0.1), np.linspace(-1, 1, 50)])
def test_silence_and_scraps_keep_their_length_and_level(samples):
    result = electrolarynx(samples.astype(np.float32), 16000, 100)
    assert len(result) == len(samples)
    assert (result**2).sum() == pytest.approx((samples**2).sum(), rel=1e-3)
