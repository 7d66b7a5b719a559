"""One pass over a release's train split, decoded to arrays.

python -m benchmarks.reading aswat|datasets RELEASE

It prints the seconds that the pass took and the seconds of audio. Imports are not counted, nor is the conversion to
Arrow that `datasets` makes first.
"""

import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

import corpus
from benchmarks.material import RATE


def arrays(reader: str, release: str, cache: str) -> Iterator[np.ndarray]:
    if reader == "aswat":
        return (row["audio"] for row in corpus.stream(release, "train"))
    import datasets

    rows = datasets.load_dataset(release, split="train", cache_dir=cache)
    return (row["audio"].get_all_samples().data.numpy()[0] for row in rows)


def main(reader: str, release: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        sounds = arrays(reader, release, cache)
        samples = len(next(sounds))  # which loads the decoder
        start = time.perf_counter()
        samples += sum(map(len, sounds))
        print(time.perf_counter() - start, samples / RATE)


if __name__ == "__main__":
    main(*sys.argv[1:])
