"""Writing a surveyed folder's recipe, and the sheets that are left to fill in."""

import csv
import io
import json
import os
import re
import zlib
from importlib.resources import files
from pathlib import Path

import jinja2

from corpus.files import write_whole
from corpus.ingest.recipes.loading import RECIPE_FILE
from corpus.ingest.setup.findings import some
from corpus.ingest.setup.survey import Survey
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import AswatError

_FORMULA_SIGNS = ("=", "+", "-", "@")


def check_room(destination: Path, force: bool) -> None:
    if (destination / RECIPE_FILE).exists() and not force:
        raise AswatError(f"{destination / RECIPE_FILE} exists; edit it, or write it anew with --force")


def write_scaffold(survey: Survey, destination: Path) -> list[Path]:
    """The files written, the recipe first. A sheet that exists is never replaced: someone has typed in it."""
    sheets: dict[str, list[list[str]]] = {}
    if not survey.cast.rosters:
        # No consent column: left empty, it would keep everyone out.
        sheets["speakers.csv"] = [["speaker", *TRAITS], *([name] for name in survey.speakers)]
    reading = survey.cast.reading
    if not survey.speakers and not reading.sheets.of_files:
        sheets["clips.csv"] = [
            ["path", "speaker", "text", "label"],
            *([_as_path(r.source)] for r in survey.plan.recordings),
        ]
    written = [destination / name for name in sheets if not (destination / name).exists()]
    for path in written:
        write_whole(path, _csv(sheets[path.name]))
    # Sheets inside the source are found without being named, and go on being found when others join them.
    inside = destination.resolve().is_relative_to(survey.folder)
    recipe = _template().render(
        survey=survey,
        # The folder's own name may be a person's, and the recipe's is published.
        name=f"arabic-speech-{zlib.crc32(os.fsencode(survey.folder)) % 10**4:04}",
        path=Path(os.path.relpath(survey.folder, destination.resolve())).as_posix(),
        speaker_sheet=destination / "speakers.csv" in written or ("speakers.csv" in sheets and not inside),
        clip_sheet="clips.csv" in sheets and not inside,
        words={label: _words(label) for label in survey.labels},
        schema=Path(str(files("schemas") / "recipe.schema.json")).as_uri(),
    )
    write_whole(destination / RECIPE_FILE, recipe.encode())
    return [destination / RECIPE_FILE, *written]


def _as_path(name: str) -> str:
    return f"./{name}" if name.startswith(_FORMULA_SIGNS) else name


def _words(label: str) -> str:
    """A label in Arabic is its own words."""
    return label.replace("_", " ") if re.fullmatch(r"[\u0600-\u06ff _]+", label) else ""


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    for row in rows:
        cells = [f"'{cell}" if cell.startswith(_FORMULA_SIGNS) else cell for cell in row]  # text, not a formula
        csv.writer(text).writerow(cells + [""] * (len(rows[0]) - len(cells)))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Arabic


def _template() -> jinja2.Template:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters["quoted"] = _quoted
    environment.filters["some"] = lambda values: _quoted(some(values))[1:-1]
    return environment.from_string(Path(__file__).with_name("recipe.yaml.jinja").read_text(encoding="utf-8"))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
