import json

import librosa
import numpy as np
import pytest
import soundfile
from scipy.signal import welch

from corpus.audio.augment import copies
from schemas.errors import AswatError
from schemas.processing import SEVEN_COPIES, Augment, Augmentation
from tests.support import RATE, digit, hiss, tone

STRETCHERS = ["wsola", "phase_vocoder"]


def one_copy(samples, rate=RATE, noises=(), **settings):
    ((_, description, sound),) = copies(samples, rate, "clip", Augmentation(Augment(**settings), noises))
    return sound, json.loads(description)


def voice(hz, rate=RATE):
    return sum(tone(hz * harmonic, 1.5, 0.2 / harmonic, rate) for harmonic in range(1, 9))


def pitch_hz(samples, rate=RATE):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 2**20))
    return spectrum.argmax() * rate / 2**20


def median_pitch_hz(speech):
    pitches = librosa.yin(speech, fmin=70, fmax=400, sr=RATE, frame_length=800, hop_length=80)
    level = librosa.feature.rms(y=speech, frame_length=800, hop_length=80)[0]
    return np.median(pitches[level > level.max() / 2])


@pytest.mark.parametrize("stretcher", STRETCHERS)
@pytest.mark.parametrize("rate", [0.5, 0.81, 1.07, 2])
@pytest.mark.parametrize("hz", [85, 233])
def test_a_stretch_keeps_the_pitch_within_one_percent(stretcher, rate, hz):
    stretched, _ = one_copy(voice(hz), time_stretch=[rate], stretcher=stretcher)
    assert len(stretched) == round(1.5 * RATE / rate)
    assert pitch_hz(stretched) == pytest.approx(hz, rel=0.01)


@pytest.mark.parametrize("stretcher", STRETCHERS)
@pytest.mark.parametrize("semitones", [-12, -2, -1, 0.1, 1, 2, 7])
@pytest.mark.parametrize(("hz", "rate"), [(85, 16000), (233, 8000), (140, 44100)])
def test_a_shift_lands_within_ten_cents_and_keeps_the_length(stretcher, semitones, hz, rate):
    shifted, _ = one_copy(voice(hz, rate), rate, pitch_shift=[semitones], stretcher=stretcher)
    assert len(shifted) == round(1.5 * rate)
    assert 1200 * np.log2(pitch_hz(shifted, rate) / hz) == pytest.approx(100 * semitones, abs=10)


def test_stretches_and_shifts_of_real_speech(data):
    words = [digit(data, label, speaker) for label in ("one", "eight") for speaker in range(1, 8)]

    def ratio(**settings):
        return np.median([median_pitch_hz(one_copy(word, **settings)[0]) / median_pitch_hz(word) for word in words])

    assert ratio(time_stretch=[0.81]) == pytest.approx(1, abs=0.01)
    assert 1200 * np.log2(ratio(pitch_shift=[2])) == pytest.approx(200, abs=10)


@pytest.mark.parametrize("settings", [{"time_stretch": [0.81]}, {"time_stretch": [1.07]}, {"pitch_shift": [-2]}])
def test_a_stretch_keeps_the_level_to_both_ends(settings):
    sound, _ = one_copy(tone(250), **settings)
    levels = sound[: len(sound) // 128 * 128].reshape(-1, 128).std(axis=1)
    assert levels.min() > 0.85 * tone(250).std()


def test_speed_changes_tempo_and_pitch_together():
    faster, _ = one_copy(voice(100), speed=[1.1])
    assert (len(faster), pitch_hz(faster)) == (round(1.5 * RATE / 1.1), pytest.approx(110, rel=0.002))


@pytest.mark.parametrize("rate", [0.5, 0.9, 1.0371, 1.1, 2])
@pytest.mark.parametrize("hz", [100, 1000, 2700])
def test_a_tone_played_at_another_speed_is_that_tone_and_nothing_else(rate, hz):
    played, _ = one_copy(tone(hz), speed=[rate])
    expected = tone(hz * rate, 3)[: len(played)]
    assert np.abs(played - expected)[200:-200].max() < np.abs(expected).max() * 10 ** (-70 / 20)


@pytest.mark.parametrize(("rate", "hz"), [(1.1, 7300), (1.1, 7900), (2, 4050), (2, 6000)])
def test_what_a_higher_speed_lifts_past_the_band_does_not_alias(rate, hz):
    played, _ = one_copy(tone(hz), speed=[rate])
    assert played[200:-200].std() < tone(hz).std() * 10 ** (-75 / 20)


def test_a_mix_has_its_stated_snr(data):
    word, bank = digit(data), (("boiler", str(data / "noise" / "boiler.flac")),)
    mixed, drawn = one_copy(word, noises=bank, noise={"path": "x", "snr_db": [3, 12]})
    assert 3 <= drawn["snr_db"] <= 12
    assert 10 * np.log10(np.sum(word**2) / np.sum((mixed - word) ** 2)) == pytest.approx(drawn["snr_db"], abs=0.01)


def test_gaussian_noise_has_its_stated_amplitude():
    noisy, drawn = one_copy(tone(200), noise_amplitude=[0.005, 0.008])
    assert 0.005 <= drawn["amplitude"] <= 0.008
    assert (noisy - tone(200)).std() == pytest.approx(drawn["amplitude"], rel=0.03)


def test_a_room_adds_a_tail_and_no_delay(data):
    burst = np.pad(hiss(0.1, 0.1), (4000, 10000))
    bank = (("room", str(data / "rooms" / "seminar-room.wav")),)
    ((_, _, heard),) = copies(burst, RATE, "clip", Augmentation(Augment(rooms="x"), rooms=bank))
    assert (np.abs(heard) > np.abs(heard).max() / 10).argmax() == pytest.approx(4000, abs=48)
    assert heard[6000:8000].std() > heard[4000:5600].std() / 100


def test_the_telephone_band():
    hz, spectrum = welch(one_copy(hiss(5), telephone=True)[0], RATE, nperseg=1024, detrend=False)
    inside = spectrum[(hz > 400) & (hz < 3300)].mean()
    assert inside == pytest.approx(welch(hiss(5), RATE)[1].mean(), rel=0.15)
    assert spectrum[(hz < 150) | (hz > 5000)].max() < inside / 1e4


@pytest.mark.parametrize("stretcher", STRETCHERS)
@pytest.mark.parametrize(
    "sound", [np.zeros(RATE, np.float32), hiss(0.005), hiss(1 / RATE)], ids=["silence", "5ms", "1"]
)
def test_every_transform_copes_with_silence_and_tiny_input(tmp_path, stretcher, sound):
    soundfile.write(tmp_path / "a.wav", hiss(0.1), RATE)
    bank = (("a", str(tmp_path / "a.wav")),)
    others = {"speed": [1.1], "noise": {"path": "x"}, "rooms": "x", "telephone": True, "electrolarynx": True}
    settings = Augment(**SEVEN_COPIES.model_dump() | others | {"stretcher": stretcher})
    made = list(copies(sound, RATE, "clip", Augmentation(settings, bank, bank)))
    assert len({copy_id for copy_id, _, _ in made}) == 12
    assert all(len(copy) and copy.dtype == np.float32 and np.isfinite(copy).all() for _, _, copy in made)


def test_draws_depend_on_the_seed_and_the_clip_alone():
    def noise(clip_id, seed, settings=SEVEN_COPIES):
        return list(copies(tone(200), RATE, clip_id, Augmentation(settings, seed=seed)))[-1][2].tobytes()

    assert noise("a", 0) == noise("a", 0, Augment(noise_amplitude=[0.005, 0.008]))
    assert len({noise("a", 0), noise("a", 1), noise("b", 0)}) == 3


def test_a_silent_noise_file_is_named(tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(100), RATE)
    with pytest.raises(AswatError, match=r"quiet\.wav.*silent"):
        one_copy(tone(200), noises=(("a", str(tmp_path / "quiet.wav")),), noise={"path": "x"})
