"""Awkward recordings, all built together once: each must give the right clip, or the right reason."""

import shutil
import struct
import subprocess

import av
import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import correlate

import corpus
from corpus.release.provenance import read_provenance
from schemas.errors import AswatError
from tests.support import RATE, digit, hiss, notices, rows_of, sound_of, tone, write_recipe

PCM = {
    "u8.wav": ("PCM_U8", 16000),
    "16.wav": ("PCM_16", 22050),
    "24.wav": ("PCM_24", 96000),
    "32.wav": ("PCM_32", 48000),
    "float.wav": ("FLOAT", 44100),
    "ulaw.wav": ("ULAW", 8000),
    "24.flac": ("PCM_24", 32000),
    "vorbis.ogg": ("VORBIS", 44100),
    "16.aiff": ("PCM_16", 11025),
}
# The codec, its rate, and the delay in seconds that the format has no way to declare.
CODED = {
    "a.mp3": ("libmp3lame", 44100, 0),
    "a.opus": ("libopus", 48000, 0),
    "a.m4a": ("aac", 44100, 0),
    "a.mp4": ("aac", 48000, 0),
    "a.webm": ("libopus", 24000, 0),
    "a.aac": ("aac", 32000, 1024 / 32000),
    "a.wma": ("wmav2", 44100, -2048 / 44100),
}


def encode(path, samples, codec, rate):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout="mono")
        stream.cctx.bit_rate = 96000
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples, RATE, rate)[None], "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux(stream.encode(frame) + stream.encode(None))


def patch(path, offset, content):
    changed = bytearray(path.read_bytes())
    changed[offset : offset + len(content)] = content
    path.write_bytes(changed)


def set_flac_length(path, samples):
    patch(path, 22, struct.pack(">I", samples))


def spoken(data, seed):
    """One word between pauses; the seed makes each file a recording of its own."""
    word = np.pad(digit(data, "seven", 1), RATE // 2)
    return word * 0.5 / np.abs(word).max() + hiss(2, 0.0003, seed)


def write_collection(data, folder):
    labelled, free = folder / "labelled" / "word", folder / "free"
    labelled.mkdir(parents=True)
    free.mkdir()
    seeds = iter(range(1000))

    def word():
        return spoken(data, next(seeds))

    def save(name, samples, subtype="PCM_16", rate=RATE, into=labelled):
        soundfile.write(into / name, samples, rate, subtype)
        return into / name

    save("reference.wav", reference := word())
    for name, (subtype, rate) in PCM.items():
        save(name, soxr.resample(word(), RATE, rate), subtype, rate)
    for name, (codec, rate, _) in CODED.items():
        encode(labelled / name, word(), codec, rate)
    if shutil.which("sox"):
        subprocess.run(
            ["sox", save("x.wav", word()), "-r", "8000", "-C", "7", "-t", "amr-nb", labelled / "a.amr"], check=True
        )
    encode(labelled / "x.mp3", word(), "libmp3lame", 44100)
    (labelled / "x.mp3").rename(labelled / "really mp3.wav")
    save("x.wav", word()).rename(labelled / "سَبْعَة ٧.WAV")

    sound = word()
    save("cancelling.wav", np.column_stack([sound, -sound]))
    save("dead.wav", np.column_stack([hiss(2, 1e-4), word()]))
    save("offset.wav", word() * 0.5 + 0.4)
    save("quiet.wav", word() * 1e-3, "FLOAT")
    save("unscaled.wav", word() * 32768, "FLOAT")
    patch(save("streamed.wav", word()), 40, b"\xff" * 4)
    patch(save("unclosed.wav", word()), 40, bytes(4))
    patch(save("understated.wav", word()), 40, struct.pack("<I", 4000))
    patch(save("overstated.wav", word()), 40, struct.pack("<I", 2**30))
    tagged = save("tagged.wav", word())
    tagged.write_bytes(tagged.read_bytes() + b"LIST" + struct.pack("<I", 8000) + b"\x7f\x7f\x00\x80" * 2000)
    for name, length in {"streamed": 0, "understated": 4000, "overstated": 2**31}.items():
        set_flac_length(save(f"{name}.flac", word()), length)
    cut = save("cut.flac", np.concatenate([word(), hiss(3, 0.0003)]))
    cut.write_bytes(cut.read_bytes()[:-15000])
    encode(labelled / "cut.mp3", np.concatenate([word(), hiss(3, 0.0003)]), "libmp3lame", 44100)
    (labelled / "cut.mp3").write_bytes((labelled / "cut.mp3").read_bytes()[:30000])
    save("nan.wav", np.where(np.arange(2 * RATE) % 8000 == 5, np.nan, word()), "FLOAT")

    (labelled / "empty.wav").touch()
    save("no samples.wav", np.zeros(0))
    (labelled / "garbage.wav").write_bytes(np.random.default_rng(0).bytes(5000))
    (labelled / "playlist.mp3").write_text("ffconcat version 1.0\nfile reference.wav\n")
    with av.open(str(labelled / "mute.mp4"), "w") as container:
        stream = container.add_stream("mpeg4", 10)
        stream.cctx.width = stream.cctx.height = 32
        container.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")) + stream.encode(None))
    save("silence.wav", np.zeros(RATE))
    save("all nan.wav", np.full(RATE // 2, np.nan), "FLOAT")
    save("faint hiss.wav", hiss(2, 0.001))
    save("hiss.wav", hiss(5, 0.02), into=free)
    save("boiler.wav", soundfile.read(data / "noise" / "boiler.flac", 20 * RATE)[0], into=free)

    loudest = int(np.abs(reference).argmax())
    save("150ms.wav", word()[loudest - 1200 : loudest + 1200])
    save("20ms.wav", word()[loudest - 160 : loudest + 160])
    save("fricative.wav", np.pad(np.diff(hiss(0.25, 0.02)), 4000) + hiss(1, 1e-4)[:11999])
    save(
        "spike.wav",
        np.where(np.arange(2 * 48000) % 48000 // 6 == 4000, 1, soxr.resample(word(), RATE, 48000) / 50),
        rate=48000,
    )
    save("long.wav", np.concatenate([word() for _ in range(20)]))

    sentences = sorted((data / "common-voice-ar" / "clips").glob("*.mp3"))[:30]
    pieces = [soxr.resample(*soundfile.read(path), RATE) for path in sentences]
    pieces = [piece[slice(*np.flatnonzero(np.abs(piece) > np.abs(piece).max() / 8)[[0, -1]])] for piece in pieces]
    save("breathless.flac", np.resize(np.concatenate([p / p.std() / 20 for p in pieces]), 300 * RATE), into=free)

    twin = save("twin.wav", word())
    (labelled.parent / "other").mkdir()
    (labelled.parent / "other" / "twin.wav").write_bytes(twin.read_bytes())
    save("twin.flac", soundfile.read(twin, dtype="int16")[0])
    sources = [{"path": "labelled", "pattern": "{label}/*"}, {"path": "free"}]
    augment = {"pitch_shift": [2], "time_stretch": [0.81], "noise_amplitude": [0.005, 0.008]}
    return write_recipe(
        folder,
        sources=sources,
        audio={"min_pause_seconds": 3},
        limits={"max_rejected_share": 1},
        splits={"train": 1},
        augment=augment,
    )


class Built:
    def __init__(self, out):
        self.rows = rows_of(out)
        self.origins = read_provenance(out / "private" / "provenance" / "v1.parquet")
        self.rejected = {source.rpartition("/")[2]: why for source, why in notices(out).items()}
        self.flags = (out / "private" / "flagged.csv").read_text("utf-8")

    def clips(self, name):
        return [self.rows[origin.id] for origin in self.origins if origin.source.endswith(f"/{name}")]

    def flagged(self, name, flag):
        return f"/{name},{flag}," in self.flags


@pytest.fixture(scope="module")
def built(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    corpus.build(write_collection(data, folder), folder / "out", workers=1)
    return Built(folder / "out")


def position_and_likeness(built, name):
    """Where in its file the word lies, against the reference, and how alike the two clips are."""
    (clip,), (reference,) = built.clips(name), built.clips("reference.wav")
    ours, theirs = sound_of(clip), sound_of(reference)
    match = correlate(ours, theirs) / np.linalg.norm(ours) / np.linalg.norm(theirs)
    shift = clip["start"] - reference["start"] + (match.argmax() - len(theirs) + 1) / RATE
    return shift, match.max(), clip["duration"] - reference["duration"], clip["loudness_lufs"]


@pytest.mark.parametrize(
    "name",
    [
        *PCM,
        *CODED,
        *("really mp3.wav", "سَبْعَة ٧.WAV", "cancelling.wav", "dead.wav", "offset.wav", "quiet.wav", "unscaled.wav"),
        *("streamed.wav", "unclosed.wav", "understated.wav", "overstated.wav", "tagged.wav"),
        *("streamed.flac", "understated.flac", "overstated.flac", "cut.flac", "cut.mp3", "nan.wav"),
    ],
)
def test_every_form_gives_the_same_clip(built, name):
    shift, likeness, extra_seconds, lufs = position_and_likeness(built, name)
    assert shift == pytest.approx(CODED.get(name, (0, 0, 0))[2], abs=0.003)
    assert likeness > 0.95
    # The detector's edges move with the codec's noise, and further where the rate is too low to hold the س.
    assert abs(extra_seconds) < (0.1 if name in ("ulaw.wav", "16.aiff") else 0.04)
    assert lufs == pytest.approx(-23, abs=0.05)


@pytest.mark.skipif(not shutil.which("sox"), reason="needs sox, to write AMR")
def test_amr_gives_the_same_clip(built):
    shift, likeness, extra_seconds, _ = position_and_likeness(built, "a.amr")
    assert abs(shift) < 0.008  # the codec itself delays the sound by 5 ms
    assert likeness > 0.6
    assert abs(extra_seconds) < 0.15


@pytest.mark.parametrize("name", ["overstated.wav", "cut.flac", "nan.wav"])
def test_damage_is_flagged(built, name):
    assert built.flagged(name, "damaged")


@pytest.mark.parametrize("name", ["reference.wav", "streamed.wav", "tagged.wav", "streamed.flac", *PCM, *CODED])
def test_a_sound_file_is_not_called_damaged(built, name):
    assert not built.flagged(name, "damaged")


def test_unusable_files_are_rejected_with_their_reasons(built):
    twins = {name: why for name, why in built.rejected.items() if "twin" in name}
    assert set(twins.values()) == {"duplicate"}
    assert built.rejected == twins | {
        "empty.wav": "empty",
        "no samples.wav": "empty",
        "garbage.wav": "unreadable",
        "playlist.mp3": "unreadable",
        "mute.mp4": "no_audio",
        "silence.wav": "silent",
        "all nan.wav": "silent",
        "faint hiss.wav": "no_speech",
        "hiss.wav": "no_speech",
        "boiler.wav": "no_speech",
        "long.wav": "too_long",
    }


@pytest.mark.parametrize(("name", "seconds"), [("150ms.wav", 0.15), ("20ms.wav", 0.02), ("fricative.wav", 0.75)])
def test_short_and_voiceless_clips_are_kept_whole_at_a_sensible_level(built, name, seconds):
    (clip,) = built.clips(name)
    assert clip["duration"] == pytest.approx(seconds, abs=0.001)
    assert -35 < 20 * np.log10(sound_of(clip).std()) < -18
    assert not clip["denoised"]


def test_a_labelled_clip_with_no_speech_heard_is_flagged(built):
    assert built.flagged("fricative.wav", "no_speech_heard")
    assert not built.flagged("reference.wav", "no_speech_heard")


def test_nothing_passes_the_ceiling_and_a_peak_costs_loudness_instead(built):
    assert max(np.abs(sound_of(row)).max() for row in built.rows.values()) <= 10 ** (-1 / 20) + 1e-4
    assert built.clips("spike.wav")[0]["loudness_lufs"] < -25


def test_speech_without_pauses_is_cut_under_the_maximum_at_quiet_points(built):
    clips = sorted(built.clips("breathless.flac"), key=lambda clip: clip["start"])
    assert max(clip["duration"] for clip in clips) <= 30
    assert sum(clip["duration"] for clip in clips) > 290
    for clip in clips[:-1]:
        sound = sound_of(clip)
        assert sound[-320:].std() < sound.std() / 3


def test_the_same_recording_is_published_once_and_a_conflict_is_reported(built):
    assert len(built.clips("twin.wav") + built.clips("twin.flac")) == 1
    assert "conflicting_duplicate" in built.flags
    assert "another label" in built.flags


def test_a_recording_past_the_limit_is_refused(tmp_path):
    (tmp_path / "clips").mkdir()
    for name in ("a.wav", "b.flac"):
        soundfile.write(tmp_path / "clips" / name, tone(200, 40) + hiss(40, seed=len(name)), RATE)
    recipe = write_recipe(tmp_path, {"path": "clips"}, limits={"max_recording_hours": 0.01})
    with pytest.raises(AswatError, match="max_recording_hours"):
        corpus.build(recipe, tmp_path / "out", workers=1)
    assert list(notices(tmp_path / "out").values()) == ["too_long", "too_long"]
