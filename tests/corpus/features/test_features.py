import librosa
import numpy as np
import pytest
import scipy.linalg
import scipy.signal
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from corpus.features import banks, extract, lpc, shaping, windows
from corpus.features.spectrum import power_spectra, tapered_frames
from schemas.experiment_features import Features

RATE = 16000


@pytest.fixture(scope="module")
def word(data):
    return soundfile.read(data / "speech-commands-digits/eight/00000001_NO_01.flac", dtype="float32")[0]


def vowel(pitch_hz, formants_hz):
    sound = (np.arange(RATE) % round(RATE / pitch_hz) == 0).astype(float)
    for hz in formants_hz:
        radius = np.exp(-np.pi * 80 / RATE)
        sound = scipy.signal.lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hz / RATE), radius**2], sound)
    return (sound / np.abs(sound).max()).astype(np.float32)


def librosa_log_mel(samples, **options):
    common = {"n_fft": 512, "win_length": 400, "hop_length": 160, "n_mels": 40, "fmin": 20, "htk": True, "norm": None}
    return np.log(librosa.feature.melspectrogram(y=samples, sr=RATE, **common, **options) + 1e-8)


def test_log_mel_equals_librosas(word):
    assert extract(word, RATE, Features()) == pytest.approx(librosa_log_mel(word).T, abs=2e-3)


def test_mfcc_and_its_deltas_equal_librosas(word):
    log_mel = librosa_log_mel(librosa.effects.preemphasis(word, coef=0.95, zi=0), window="hamming")
    cepstra = librosa.feature.mfcc(S=log_mel, n_mfcc=13)
    slopes = librosa.feature.delta(cepstra, width=5, mode="nearest")
    expected = np.vstack([cepstra, slopes, librosa.feature.delta(slopes, width=5, mode="nearest")]).T
    settings = Features(kind="mfcc", window="hamming", preemphasis=0.95, deltas=2)
    assert extract(word, RATE, settings) == pytest.approx(expected, abs=5e-3)


def test_gfcc_follows_scipys_gammatone_filters(word):
    settings = Features(kind="gfcc", bands=32, low_hz=200, high_hz=6000)
    hz = np.fft.rfftfreq(512, 1 / RATE)
    filters = [
        scipy.signal.gammatone(centre, "fir", numtaps=2000, fs=RATE) for centre in banks.gammatone_centres_hz(settings)
    ]
    bank = np.array([np.abs(scipy.signal.freqz(*one, worN=hz, fs=RATE)[1]) ** 2 for one in filters])
    assert banks.gammatone_bank(settings) == pytest.approx(bank, abs=0.02)
    power = np.abs(librosa.stft(word, n_fft=512, win_length=400, hop_length=160)) ** 2
    expected = librosa.feature.mfcc(S=np.cbrt(bank @ power), n_mfcc=13).T
    assert extract(word, RATE, settings) == pytest.approx(expected, abs=0.01 * np.abs(expected).max())


def test_plp_is_the_cepstrum_of_scipys_all_pole_fit_to_the_auditory_spectrum(word):
    settings = Features(kind="plp", bands=21)
    loudness = np.cbrt(power_spectra(tapered_frames(word, settings), 512) @ banks.plp_bank(settings).T + 1e-8)
    for frame, found in zip(loudness, extract(word, RATE, settings), strict=True):
        lags = np.fft.irfft(np.r_[frame[1], frame[1:-1], frame[-2]].astype(float))[:13]
        weights = scipy.linalg.solve_toeplitz(lags[:-1], lags[1:])
        spectrum = (lags[0] - weights @ lags[1:]) / np.abs(np.fft.rfft(np.r_[1, -weights], 4096)) ** 2
        assert found == pytest.approx(np.fft.irfft(np.log(spectrum))[:13], abs=2e-3)


def test_plp_bands_lie_on_the_bark_scale():
    peaks_hz = banks.plp_bank(Features(kind="plp", bands=21, low_hz=0, fft_size=8192)).argmax(1) * RATE / 8192
    assert np.diff(6 * np.arcsinh(peaks_hz[1:-1] / 600)) == pytest.approx(19.71 / 20, abs=0.05)


def test_linear_prediction_agrees_with_librosas():
    sound = scipy.signal.lfilter([1], [1, -1.2, 0.8, -0.2], np.random.default_rng(0).standard_normal(20000))
    assert lpc.predictors(sound[None], 3)[0][0] == pytest.approx(librosa.lpc(sound, order=3), abs=0.005)


def test_pitch_agrees_with_librosas_yin_on_speech(word):
    octaves, periodicity = extract(word, RATE, Features(extras=("pitch",)))[:, 40:].T
    expected = librosa.yin(word, fmin=60, fmax=500, sr=RATE, frame_length=800, hop_length=160, trough_threshold=0.2)
    voiced = periodicity > 0.85
    assert 10 < voiced.sum() < 60
    assert np.quantile(np.abs(100 * 2 ** octaves[voiced] / expected[voiced] - 1), 0.8) < 0.03


@pytest.mark.parametrize(("pitch_hz", "formants_hz"), [(100, (700, 1200, 2600)), (160, (320, 2250, 3000))])
def test_pitch_and_formants_of_a_known_vowel(pitch_hz, formants_hz):
    found = np.median(extract(vowel(pitch_hz, formants_hz), RATE, Features(extras=("formants", "pitch")))[:, 40:], 0)
    assert 100 * 2 ** found[0] == pytest.approx(pitch_hz, rel=0.01)
    assert 1000 * found[2:] == pytest.approx(formants_hz, rel=0.1)  # LPC leans towards the harmonics


@given(
    st.builds(
        Features,
        kind=st.sampled_from(["log_mel", "mfcc", "plp", "gfcc"]),
        sample_rate=st.sampled_from([8000, 22050]),
        lpc_order=st.sampled_from([None, 10]),
        extras=st.sampled_from([(), ("pitch",), ("pitch", "formants")]),
        deltas=st.integers(0, 2),
        over_time=st.sampled_from(["keep", "mean", 13]),
    ),
    st.integers(0, 1000),
    st.sampled_from([0, 1e-4, 1]),
)
def test_any_clip_gives_frames_that_fit_the_cache(settings, length, level):
    frames = extract(level * np.random.default_rng(0).uniform(-1, 1, length).astype(np.float32), RATE, settings)
    assert len(frames) and frames.shape[1] == settings.width
    assert np.isfinite(frames.astype(np.float16)).all()


@given(st.integers(1, 300), st.integers(1, 120))
def test_windows_cover_every_frame_and_invent_none(count, length):
    frames = np.arange(1, count + 1, dtype=np.float32)[:, None]
    stack = windows(frames, length, Features())
    assert stack.shape[1:] == (length, 1)
    assert set(stack.ravel()) == set(frames.ravel())


def test_alignment_spans_the_word_and_not_the_silence():
    power = np.r_[np.full(30, 1e-6), np.ones(25), np.full(45, 1e-6)]
    assert shaping.aligned(np.arange(100), power, 13).tolist() == list(range(30, 55, 2))
