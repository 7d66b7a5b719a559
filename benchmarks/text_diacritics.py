"""The diacritizer's error rates on the CATT benchmark, its speed, and its memory on one very long line."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.text_scoring import error_rates
from corpus.text import diacritize, normalize, strip_marks
from corpus.text.prepare import prepare


def catt_sentences(folder: Path) -> list[str]:
    lines = (folder / "catt-benchmark.txt").read_text(encoding="utf-8").splitlines()
    return [normalize(line, keep_marks=True) for line in lines if line.strip()]


def _timed(name: str, characters: int, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{name}: {characters / (time.process_time() - start):,.0f} characters per CPU second")


def _command(text: str) -> tuple[float, float]:
    """The CPU seconds of `aswat text diacritize`, start-up included, and the most memory of any run so far, in MB."""
    command = [Path(sys.executable).with_name("aswat"), "text", "diacritize"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=text.encode(), stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, after.ru_maxrss / 1024


def main() -> None:
    references = catt_sentences(Path(os.environ["ASWAT_TEST_DATA"]) / "text")
    bare = [strip_marks(sentence) for sentence in references]
    size = sum(map(len, bare))
    for name, text in (("one word", "باب"), ("a line of 100,000 characters", (" ".join(bare) * 2)[:100_000])):
        print("The command on {}: {:.2f} CPU seconds, {:.0f} MB".format(name, *_command(text)))

    guesses: list[str] = []
    diacritize("باب")  # loads the model
    _timed("Diacritizing", size, lambda: guesses.extend(map(diacritize, bare)))
    _timed("All three forms, as in a build", size, lambda: prepare(bare, "msa"))
    for strict in (False, True):
        for endings in (True, False):
            rates = error_rates(zip(references, guesses, strict=True), strict, endings)
            name = f"{'Strict' if strict else 'Forgiving'}, {'with' if endings else 'without'} case endings"
            print(f"{name}: DER {rates.der:.2f}%, WER {rates.wer:.2f}%")


if __name__ == "__main__":
    main()
