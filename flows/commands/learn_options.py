"""The options that the recognisers' commands share. The choices repeat the schemas', which `--help` must not load."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Protocol(StrEnum):
    release = "release"
    cross_validation = "cross_validation"
    few_speakers = "few_speakers"
    unseen_text = "unseen_text"
    multi_speaker = "multi_speaker"
    random = "random"
    random_after_augmentation = "random_after_augmentation"
    paper = "paper"


class Split(StrEnum):
    test = "test"
    validation = "validation"


class Decoder(StrEnum):
    greedy = "greedy"
    viterbi = "viterbi"
    wfst = "wfst"
    beam = "beam"
    hybrid = "hybrid"


Run = Annotated[Path, typer.Argument(help="A folder made by `aswat train`.")]
Target = Annotated[
    str | None,
    typer.Option(
        help="The column to predict, such as dialect; or letters, vowelled or phonemes, to transcribe. "
        "[default: label, or letters for a corpus without labels]"
    ),
]
ProtocolOption = Annotated[
    Protocol | None,
    typer.Option(
        "--protocol", metavar="NAME", help=f"How clips are divided: {', '.join(Protocol)}. [default: release]"
    ),
]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as training.epochs=5.")
]
SplitOption = Annotated[Split | None, typer.Option("--split", help="[default: test, if there is one]")]
OtherCorpus = Annotated[Path | None, typer.Option(help="Score on this corpus instead of the one trained on.")]
DecoderOption = Annotated[Decoder | None, typer.Option("--decoder", help="Of a transcriber. [default: the run's]")]
DecodingChanges = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a transcriber's language.* or decoding.* settings."),
]
Profile = Annotated[
    str | None, typer.Option(help="How text is folded: vowelled, plain, lenient or leaderboard. [default: plain]")
]
