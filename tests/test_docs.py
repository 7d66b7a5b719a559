"""The manual's examples, run page by page on a small collection, as a reader would type them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import soundfile
import typer
import yaml

import corpus
from corpus import learn
from corpus.ingest.recipes.loading import load_recipe
from flows.cli import app
from tests.hub import Hub
from tests.support import RATE, digit, write_recipe

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORDS = {"one": "واحد", "six": "ستة"}
# Installers, benchmarks, large models, and servers that run until they are stopped. Their options are still checked.
NOT_RUN = re.compile(
    r"(make|pip|hf|dask|prefect|python -m benchmarks|aswat (schedule|review))\b|.*(--scheduler|whisper)"
)
# Prefect's start and full trainings would take most of an hour, and are tested elsewhere.
BRIEFLY = "training={epochs: 1, min_steps: 0, checks: 1}"
HURRY = {
    "build": ["--untracked", "--workers", "1"],
    "train": ["--untracked", "--set", BRIEFLY],
    "compare": ["--set", BRIEFLY],
}
HURRY_PYTHON = f"""from functools import partial
from corpus import learn
learn.load_experiment = partial(learn.load_experiment, changes=[{BRIEFLY!r}])
"""


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, code) for language, code in found if language in languages]


def pages_with(*languages):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, *languages)], ids=lambda page: page.name)


@pytest.fixture(scope="module")
def collection(data, tmp_path_factory):
    """What the pages speak of: recordings, their sheet, the recipe of recipes.md, and the corpora built."""
    folder = tmp_path_factory.mktemp("manual")
    book = openpyxl.Workbook()
    book.active.append(["speaker", "dialect"])
    for speaker in range(1, 7):
        book.active.append([f"s{speaker}", ("baghdadi", "mosuli")[speaker % 2]])
    book.save(folder / "speakers.xlsx")
    recipe = yaml.safe_load(blocks(ROOT / "docs" / "recipes.md", "yaml")[0][1]) | {"labels": WORDS}
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe, allow_unicode=True), "utf-8")
    for take in (1, 2):
        for label in WORDS:
            (folder / "recordings" / label).mkdir(parents=True, exist_ok=True)
            for speaker in range(1, 7):
                path = folder / "recordings" / label / f"s{speaker}_NO_{take}.wav"
                soundfile.write(path, digit(data, label, speaker, take), RATE)
        corpus.build(folder / "recipe.yaml", folder / "out" / "iraqi", workers=1)
    for path in (folder / "recordings").glob("*/*.wav"):
        (folder / "calls" / path.parent.name).mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(path, folder / "calls" / path.parent.name)).with_suffix(".txt").write_text(
            WORDS[path.parent.name], "utf-8"
        )
    calls = write_recipe(folder / "calls", {"path": ".", "pattern": "*/{speaker}_NO_{take}.wav"})
    corpus.build(calls, folder / "out" / "calls", workers=1)
    (folder / "kaldi").mkdir()
    heard = (f"{row['id']} واحد\n" for row in corpus.stream(folder / "out" / "calls", "test", columns=["id"]))
    (folder / "kaldi" / "text").write_text("".join(heard), "utf-8")
    (folder / "forum.txt").write_text("واحد ستة\nستة ستة واحد\n", "utf-8")
    (folder / "new").mkdir()
    for name in ("call.opus", "new/call.opus"):
        soundfile.write(folder / name, digit(data, "six", 9), RATE, "OPUS", format="OGG")
    return folder


def parse(line):
    words = [word for word in shlex.split(line, comments=True) if not re.match(r"[A-Z_]+=", word)]
    if words[0] == "aswat":
        name, *arguments = words[1:]
        typer.main.get_command(app).commands[name].make_context(name, arguments)


def script_of(code):
    lines = []
    for line in filter(None, code.replace("\\\n", " ").splitlines()):
        if NOT_RUN.match(line):
            parse(line)
        else:
            hurry = re.sub(r"^aswat (\w+)", lambda m: shlex.join(["aswat", m[1], *HURRY.get(m[1], ())]), line)
            lines.append(hurry)
    return "\n".join(lines)


@pages_with("sh", "python")
def test_commands_and_programs_run(page, collection, tmp_path):
    folder = shutil.copytree(collection, tmp_path / "reader", symlinks=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "EDITOR": "true"}
    environment |= {"PREFECT_HOME": str(tmp_path / "prefect"), "HF_DATASETS_CACHE": str(tmp_path / "datasets")}
    with Hub() as hub:
        for language, code in blocks(page, "sh", "python"):
            program = HURRY_PYTHON * ("learn." in code) + code
            command = ["bash", "-ec", script_of(code)] if language == "sh" else [sys.executable, "-c", program]
            own_hub = hub.environment(tmp_path / "hf") if "my-lab/" in code else {}
            done = subprocess.run(command, cwd=folder, env=environment | own_hub, capture_output=True, text=True)
            assert done.returncode == 0, code + done.stdout + done.stderr


@pages_with("yaml")
def test_recipes_and_experiments_are_valid(page, tmp_path):
    path = tmp_path / "example.yaml"
    for _, code in blocks(page, "yaml"):
        given = yaml.safe_load(code)
        missing = {key: value for key, value in {"name": "x", "sources": [{"path": "."}]}.items() if key not in given}
        if "extends" in given:
            path.write_text(code, "utf-8")
            assert learn.load_experiment(str(path)) != learn.load_experiment(given["extends"])
        else:
            path.write_text(code + (yaml.safe_dump(missing) if missing else ""), "utf-8")
            assert given.keys() <= load_recipe(path)[0].model_fields_set


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
