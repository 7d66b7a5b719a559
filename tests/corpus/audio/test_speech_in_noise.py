"""Cutting and denoising real speech. The benchmarks measure the same at full size."""

import numpy as np
import pytest
import soundfile
from pystoi import stoi

from benchmarks import material
from benchmarks.denoising import si_sdr, speech_power
from benchmarks.segmentation import whole_and_alone
from corpus.audio.cuts import find_cuts
from corpus.audio.denoise import DENOISERS
from corpus.audio.preprocess import finish_cuts
from corpus.audio.scan import scan
from schemas.cuts import Target
from schemas.processing import Audio
from tests.support import RATE, hiss


def clips_of(sound, folder, target, **settings):
    soundfile.write(path := str(folder / "sound.wav"), sound, RATE, "FLOAT")
    audio = Audio(**settings)
    found = scan(path, audio.vad)
    cuts = find_cuts(found, (target,), audio)[0].cuts
    finished = dict(finish_cuts(path, found.mix, cuts, audio))
    return [(cut, finished[index]) for index, cut in enumerate(cuts)]


@pytest.fixture(scope="module")
def sentence(data):
    return material.read(data / "common-voice-ar" / "clips" / "common_voice_ar_24059251.mp3")


@pytest.mark.parametrize(("vad", "snr_db"), [("silero", 10), ("webrtc", 40)])
def test_words_come_out_whole_and_alone(data, tmp_path, vad, snr_db):
    rng = np.random.default_rng(0)
    speech, words, power = material.joined(
        [path for n in material.SPEAKERS["validation"] for path in material.digit_paths(n, takes=2)], rng
    )
    noisy = material.with_noise(speech, power, material.noises()["boiler"], snr_db, rng)
    clips = clips_of(noisy, tmp_path, Target(None, "auto", described=False), vad=vad)
    assert whole_and_alone(words, [(cut.start, cut.end) for cut, _ in clips]) >= 0.92 * len(words)


def test_without_a_detector_nothing_is_trimmed_and_only_what_is_too_long_is_cut(sentence, tmp_path):
    ((cut, _),) = clips_of(sentence, tmp_path, Target(None, "auto", described=True), vad="none")
    assert (cut.start, cut.end, cut.unheard) == (0, len(sentence), False)
    pieces = clips_of(np.tile(sentence, 5), tmp_path, Target(None, "auto", described=False), vad="none", max_seconds=8)
    assert max(len(clip.samples) for _, clip in pieces) <= 8 * RATE
    assert sum(len(clip.samples) for _, clip in pieces) == 5 * len(sentence)


def test_clean_speech_is_left_alone(sentence, tmp_path):
    ((cut, clip),) = clips_of(sentence, tmp_path, Target(None, "auto", described=True))
    assert not clip.denoised
    assert cut.end - cut.start < len(sentence)
    assert si_sdr(sentence[cut.start : cut.end], clip.samples) > 100


@pytest.mark.parametrize(("denoiser", "least_gain_db"), [("wiener", 3), ("spectral_gate", 2)])
def test_noisy_speech_is_measured_and_improved(sentence, tmp_path, denoiser, least_gain_db):
    rng = np.random.default_rng(0)
    noisy = material.with_noise(sentence, speech_power(sentence), material.noises()["boiler"], 5, rng)
    ((cut, clip),) = clips_of(noisy, tmp_path, Target(None, "never", described=True), denoiser=denoiser)
    assert cut.snr_db == pytest.approx(5, abs=2)
    assert si_sdr(sentence, clip.samples) > si_sdr(sentence, noisy) + least_gain_db
    assert denoiser != "wiener" or stoi(sentence, clip.samples, RATE) > stoi(sentence, noisy, RATE)
    assert not clips_of(noisy, tmp_path, Target(None, "never", described=True), denoise="never")[0][1].denoised


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_the_wiener_filter_passes_what_is_far_above_the_noise(rate):
    sound = hiss(40, 0.1, rate=rate)
    assert si_sdr(sound, DENOISERS["wiener"](sound, [hiss(1, 1e-5, rate=rate)], rate)) > 50


@pytest.mark.parametrize("denoiser", DENOISERS)
@pytest.mark.parametrize("sound", [np.zeros(RATE, np.float32), hiss(0.002)], ids=["silence", "too short"])
def test_denoisers_cope_with_silence_and_tiny_input(denoiser, sound):
    cleaned = DENOISERS[denoiser](sound, [sound[:20]], RATE)
    assert cleaned.shape == sound.shape
    assert np.isfinite(cleaned).all()
