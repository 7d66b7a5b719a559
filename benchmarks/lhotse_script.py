"""Loudness, two speed copies and FLAC shards, as Lhotse's documentation has them made.

python -m benchmarks.lhotse_script FOLDER OUT WORKERS

It prints the seconds of audio that it wrote.
"""

import sys
import warnings
from pathlib import Path

from lhotse import CutSet, RecordingSet


def main(folder: str, out: str, workers: str) -> None:
    warnings.simplefilter("ignore")
    recordings = RecordingSet.from_dir(folder, "*.*", num_jobs=int(workers), recording_id=_recording_id)
    cuts = CutSet.from_manifests(recordings).normalize_loudness(-23).to_eager()
    cuts = (cuts + cuts.perturb_speed(0.9) + cuts.perturb_speed(1.1)).to_eager()
    Path(out).mkdir()
    cuts.to_shar(out, fields={"recording": "flac"}, num_jobs=int(workers))
    print(sum(cut.duration for cut in cuts))


def _recording_id(path: Path) -> str:
    return f"{path.parent.name}-{path.stem}"


if __name__ == "__main__":
    main(*sys.argv[1:])
