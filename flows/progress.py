"""A bar for each step of a build, with the time left. In a log, a line for each step instead."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from corpus.pipeline.batches import Progress
from flows.console import messages

_TITLES = {
    "read": "Reading files",
    "prefect": "Starting Prefect",
    "analyse": "Finding speech",
    "model": "Getting the model",
    "outline": "Finding pauses",
    "transcribe": "Recognising speech",
    "align": "Aligning texts",
    "voices": "Telling voices apart",
    "render": "Rendering clips",
    "text": "Preparing text",
    "pack": "Writing shards",
    "cluster": "Waiting for workers",
    "push": "Uploading shards",
    "purge": "Purging the hub",
    "export": "Writing clips",
}


@contextmanager
def shown_progress() -> Iterator[Progress]:
    columns = (
        bars.TextColumn("{task.description:<20}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, bars.TaskID] = {}
    with bars.Progress(
        *columns, console=messages, disable=not messages.is_terminal, refresh_per_second=4, speed_estimate_period=600
    ) as display:

        def update(step: str, done: float, total: float) -> None:
            if step not in tasks:
                tasks[step] = display.add_task(_TITLES.get(step, step), total=None)
                if display.disable:
                    messages.print(f"{_TITLES.get(step, step)}...")
            if total:
                display.update(tasks[step], completed=round(done), total=round(total))

        yield update
