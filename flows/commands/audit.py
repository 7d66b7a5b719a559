"""Audit, report on and review a corpus."""

from typing import Annotated

import typer

from flows.commands.build import Json
from flows.commands.history import Corpus
from flows.console import messages, results

commands = typer.Typer()

_STEPS = {
    "listen": "Listening",
    "compare": "Comparing takes",
    "texts": "Recognising speech",
    "voices": "Hearing voices",
}


@commands.command()
def audit(
    folder: Corpus,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Whisper model to check texts with.  [default: the recipe's]")
    ] = None,
    voice_model: Annotated[str, typer.Option(metavar="FILE", help="A speaker encoder in ONNX.")] = "ge2e",
    json: Json = False,
) -> None:
    """Flag wrong labels and texts, near duplicates and confused speakers, and say whom to record next."""
    from collections import Counter

    import msgspec

    from corpus.audit.auditing import audit as run_audit
    from corpus.release.folder import CorpusFolder
    from corpus.release.notices import read_notices
    from flows.progress import shown_progress
    from schemas.summary import REPORT

    with shown_progress() as show:
        found = run_audit(
            folder, model=model, voice_model=voice_model, progress=lambda step, *counts: show(_STEPS[step], *counts)
        )
    if json:
        typer.echo(msgspec.json.format(msgspec.json.encode(found), indent=1).decode())
        return
    paths = CorpusFolder(folder)
    flags = Counter(flag.kind for flag in read_notices(paths.flagged))
    results.print(f"Audited v{found.version}", style="bold green")
    for check in found.checks:
        outcome = f"{len(check.findings):,} flagged" if check.status == "done" else check.status.replace("_", " ")
        results.print(f"{check.kind:<15}{outcome:>13}  {check.note}", style="yellow" if check.findings else None)
        del flags[check.kind]
    if flags:
        results.print("Flagged by the build: " + ", ".join(f"{kind} {count:,}" for kind, count in flags.most_common()))
    if found.advice:
        results.print("\n" + "\n".join(f"- {line}" for line in found.advice))
    results.print(f"\nFlags: {paths.flagged}\nReport: {paths.root / REPORT}\nListen and decide: aswat review {folder}")


@commands.command()
def report(folder: Corpus) -> None:
    """Write the newest version's report, one HTML file that works offline, and print its path."""
    from corpus.audit.report import report as write

    results.print(str(write(folder)))


@commands.command()
def review(
    folder: Corpus,
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1; 0 is any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, if this is a terminal.")] = True,
) -> None:
    """Listen to flagged clips and draft transcripts, and correct them. The next build applies the decisions."""
    import contextlib

    from corpus.audit.review.server import review as serve

    def announce(address: str) -> None:
        typer.echo(address)
        messages.print("Decisions are saved as you make them. Press Ctrl+C to stop, then build again.")
        if browser and results.is_terminal:
            typer.launch(address)

    with contextlib.suppress(KeyboardInterrupt):
        serve(folder, port, announce)
