"""Train, score and use recognisers."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpus import learn
from flows.commands.build import Json
from flows.commands.learn_options import (
    Changes,
    Decoder,
    DecoderOption,
    DecodingChanges,
    OtherCorpus,
    Profile,
    ProtocolOption,
    Run,
    SplitOption,
    Target,
)
from flows.console import messages, results

if TYPE_CHECKING:
    from schemas.experiment_results import Scored

commands = typer.Typer()


@commands.command()
def models() -> None:
    """List the recognisers that `aswat train` offers."""
    for name, description in learn.experiment_descriptions().items():
        results.print(f"{name:27}{description}")


@commands.command()
def train(
    corpus: Annotated[Path, typer.Argument(help="A corpus's folder, or one release.")],
    model: Annotated[str, typer.Option(help="A name from `aswat models`, or a YAML file.")] = "default",
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    run: Annotated[Path | None, typer.Option(help="The run's folder. [default: one under ./runs]")] = None,
    target: Target = None,
    protocol: ProtocolOption = None,
    changes: Changes = None,
    untracked: Annotated[bool, typer.Option("--untracked", help="Skip Prefect.")] = False,
    as_json: Json = False,
) -> None:
    """Train a recogniser and score it. The same command resumes an interrupted run."""
    chosen, settings = protocol and protocol.value, tuple(changes or ())
    experiment = learn.load_experiment(model, target=target, protocol=chosen, changes=settings, corpus=corpus)
    if untracked:
        folder = learn.train(corpus, experiment, seed, run, say=messages.print)
    else:
        learn.check_trainable(corpus, experiment, seed, run)  # a refusal need not wait for Prefect to start
        from flows.train import train_flow

        folder = train_flow(str(corpus), model, seed, str(run) if run else None, target, chosen, settings)
    evaluate(Path(folder), as_json=as_json)


@commands.command()
def evaluate(
    run: Run,
    split: SplitOption = None,
    on: OtherCorpus = None,
    noise: Annotated[
        list[float] | None, typer.Option(metavar="DB", min=-20, max=60, help="Also score in white noise at this SNR.")
    ] = None,
    decoder: DecoderOption = None,
    changes: DecodingChanges = None,
    profile: Profile = None,
    as_json: Json = False,
) -> None:
    """Score a run, and write its report."""
    evaluation = learn.evaluate(
        run,
        split=split and split.value,
        on=on,
        noise_snrs_db=noise or None,
        profile=profile,
        changes=_with_decoder(changes, decoder),
        say=messages.print,
    )
    _show(evaluation, as_json)


@commands.command()
def score(
    corpus: Annotated[Path, typer.Argument(help="A corpus; or a run, for the clips that it held out.")],
    model: Annotated[str | None, typer.Option(help="A Whisper or CTC model on the hub, or its folder.")] = None,
    hypotheses: Annotated[Path | None, typer.Option(help="A file with a clip's id and its text on each line.")] = None,
    split: SplitOption = None,
    profile: Profile = None,
    to: Annotated[Path | None, typer.Option(help="The report's folder. [default: one under ./runs]")] = None,
    as_json: Json = False,
) -> None:
    """Score a model as it is, or what another system wrote."""
    if bool(model) == bool(hypotheses):
        raise typer.BadParameter("give either --model or --hypotheses")
    chosen = split and split.value
    evaluation = learn.score(
        corpus, model=model, hypotheses=hypotheses, split=chosen, profile=profile, to=to, say=messages.print
    )
    _show(evaluation, as_json)


@commands.command()
def predict(
    run: Run,
    files: Annotated[list[Path], typer.Argument(help="Recordings, in any format.")],
    decoder: DecoderOption = None,
    changes: DecodingChanges = None,
    as_json: Json = False,
) -> None:
    """Recognise recordings: a line for each, of file and text, or of file, label, probability and words."""
    failed = False
    for found in learn.predict(run, files, _with_decoder(changes, decoder), messages.print):
        if found.error:
            failed = True
            messages.print(f"Error: {found.file}: {found.error}", style="red")
        if as_json:
            typer.echo(json.dumps(asdict(found), ensure_ascii=False))
        elif not found.error:
            typer.echo(found)
    raise typer.Exit(failed)


@commands.command()
def compare(
    paths: Annotated[list[Path], typer.Argument(help="Runs; corpora, to train each --model on; or scores' JSON.")],
    model: Annotated[list[str] | None, typer.Option(help="May be repeated. [default: default]")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many runs of each model on each corpus.")] = 1,
    target: Target = None,
    protocol: ProtocolOption = None,
    changes: Changes = None,
    split: SplitOption = None,
    on: OtherCorpus = None,
    decoder: Annotated[list[Decoder] | None, typer.Option(help="A row for each; may be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """Rank models, or variants of a corpus."""
    chosen, corpora = protocol and protocol.value, learn.corpora_among(paths)
    if changes and not corpora:
        raise typer.BadParameter("--set changes what is trained on a corpus, and no corpus was named")
    experiments = [
        learn.load_experiment(name, target=target, protocol=chosen, changes=changes or (), corpus=corpus)
        for corpus in corpora[:1]
        for name in model or ["default"]
    ]
    standings = learn.compare(
        paths, experiments, seeds, split=split and split.value, on=on, decoders=decoder or (), say=messages.print
    )
    results.print(json.dumps(list(map(asdict, standings)), ensure_ascii=False) if as_json else learn.ranking(standings))


@commands.command()
def onnx(run: Run, to: Annotated[Path | None, typer.Option(help="[default: RUN/model.onnx]")] = None) -> None:
    """Export a run's network to ONNX."""
    results.print(str(learn.export_onnx(run, to)))


def _with_decoder(changes: list[str] | None, decoder: Decoder | None) -> list[str]:
    return [*(changes or ()), *([f"decoding.method={decoder}"] if decoder else ())]


def _show(evaluation: "Scored", as_json: bool) -> None:
    results.print(evaluation.model_dump_json() if as_json else learn.summary(evaluation))
