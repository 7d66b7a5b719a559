"""What a researcher would write without Aswat: the same packages at their defaults, on a pool of processes.

python -m benchmarks.plain_script FOLDER OUT WORKERS

It prints the seconds of audio that it wrote.
"""

import io
import sys
import warnings
from multiprocessing import Pool
from pathlib import Path

import librosa
import noisereduce
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pyloudnorm
import soundfile
import webrtcvad

RATE = 16000
FRAME = 480
PADDING = 8  # frames; about the same as a build's
LONGEST = 30 * RATE


def speech_of(sound: np.ndarray) -> list[np.ndarray]:
    vad, pcm = webrtcvad.Vad(), (np.clip(sound, -1, 1) * 32767).astype(np.int16)
    heard = [vad.is_speech(pcm[at : at + FRAME].tobytes(), RATE) for at in range(0, len(pcm) - FRAME, FRAME)]
    padded = np.convolve(heard, np.ones(2 * PADDING + 1), "same") > 0
    edges = np.flatnonzero(np.diff(np.pad(padded, 1).astype(int))).reshape(-1, 2) * FRAME
    return [sound[at : min(at + LONGEST, end)] for start, end in edges for at in range(start, end, LONGEST)]


def rows_of(path: Path) -> list[dict]:
    warnings.simplefilter("ignore")
    sound = noisereduce.reduce_noise(librosa.load(path, sr=RATE)[0], RATE)
    rows = []
    for clip in speech_of(sound):
        if len(clip) < 0.4 * RATE:  # pyloudnorm refuses these
            continue
        clip = pyloudnorm.normalize.loudness(clip, pyloudnorm.Meter(RATE).integrated_loudness(clip), -23)
        clip = np.nan_to_num(clip, posinf=0, neginf=0).astype(np.float32)
        copies = [librosa.effects.time_stretch(clip, rate=rate) for rate in (0.81, 1.07)]
        copies += [librosa.effects.pitch_shift(clip, sr=RATE, n_steps=steps) for steps in (-2, -1, 1, 2)]
        copies.append(clip + np.random.uniform(0.005, 0.008) * np.random.randn(len(clip)))
        for version in (clip, *copies):
            soundfile.write(buffer := io.BytesIO(), version, RATE, format="FLAC")
            rows.append({"audio": buffer.getvalue(), "duration": len(version) / RATE, "label": path.parent.name})
    return rows


def main(folder: str, out: str, workers: str) -> None:
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    with Pool(int(workers)) as pool:
        rows = [row for rows in pool.map(rows_of, paths, chunksize=len(paths) // 200 + 1) for row in rows]
    pq.write_table(pa.Table.from_pylist(rows), out)
    print(sum(row["duration"] for row in rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
