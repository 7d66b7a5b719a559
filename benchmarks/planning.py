"""Time and memory of planning a build, by the number of files: python -m benchmarks.planning [FILES ...]

Each collection has a CSV with a row per file, whose paths lack their extension, and a speaker sheet with consent.
Planning decodes nothing, so the files are empty.
"""

import csv
import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

CLIPS_A_SPEAKER = 100


def write_collection(folder: Path, count: int) -> None:
    with (folder / "clips.csv").open("w", encoding="utf-8", newline="") as file:
        clips = csv.writer(file)
        clips.writerow(["اسم الملف", "المتحدث", "النص", "الجهاز", "notes"])
        for number in range(count):
            speaker, take = divmod(number, CLIPS_A_SPEAKER)
            (folder / f"{speaker:05}").mkdir(exist_ok=True)
            (folder / f"{speaker:05}" / f"تسجيل {take}.wav").touch()
            text = f"هذه هي الجملة رقم {number}, وقد قرأها المتحدث في غرفة هادئة"
            clips.writerow([f"{speaker:05}\\تسجيل {take}", f"{speaker:05}", text, "هاتف", f"note {number}"])
    rows = [f"{speaker:05},ذكر,{18 + speaker % 50},بغداد,نعم" for speaker in range(count // CLIPS_A_SPEAKER + 1)]
    (folder / "speakers.csv").write_text("\n".join(["speaker,gender,age,dialect,consent", *rows]), encoding="utf-8")


def measure(folder: Path) -> tuple[int, float, float, float]:
    """In a process of its own, imports included."""
    started = time.perf_counter()
    from corpus.ingest.plan import make_plan
    from corpus.ingest.recipes.loading import load_recipe

    plan = make_plan(*load_recipe(folder), folder / "out")
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF)
    described = sum(bool(said.text and said.traits.dialect) for item in plan.recordings for said in item.utterances)
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return described, seconds, usage.ru_utime + usage.ru_stime, peak_mb


def main() -> None:
    print(f"{'files':>8} {'seconds':>8} {'CPU s':>7} {'peak MB':>8}")
    for count in [int(argument) for argument in sys.argv[1:]] or [3_000, 50_000, 100_000, 200_000]:
        with tempfile.TemporaryDirectory() as folder:
            write_collection(Path(folder), count)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                described, seconds, cpu_seconds, peak_mb = pool.apply(measure, [Path(folder)])
        if described != count:
            sys.exit(f"only {described} of {count} files were joined to their rows")
        print(f"{count:>8,} {seconds:>8.1f} {cpu_seconds:>7.1f} {peak_mb:>8.0f}", flush=True)


if __name__ == "__main__":
    main()
