"""Finding and loading a recipe."""

import re
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from corpus.ingest.names import ARCHIVES, AUDIO, suffix_of
from corpus.ingest.patterns import PathPattern
from corpus.ingest.recipes.errors import Problem, explain, suggestion
from corpus.ingest.recipes.parsing import parse_yaml
from corpus.speakers.vocabulary import OPEN_TRAITS, TRAITS, choices, standard_value
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.sources import Source

RECIPE_FILE = "recipe.yaml"  # what `aswat init` writes into a folder


def load_recipe(target: str | Path) -> tuple[Recipe, Path]:
    """The recipe in a file, of a folder or in the catalog, and the folder that its paths are relative to."""
    path = Path(target).expanduser()
    if path.is_dir():
        folder = path.resolve()
        return _read(folder / RECIPE_FILE) if (folder / RECIPE_FILE).is_file() else default_recipe(folder), folder
    if path.is_file():
        if suffix_of(path.name) in {*ARCHIVES, *AUDIO, ".parquet"}:
            source = Source(path=path.name)
            return Recipe(name=_corpus_name(path.name.partition(".")[0]), sources=(source,)), path.absolute().parent
        return _read(path), path.absolute().parent
    catalog = {file.stem: file for file in Path(str(files("catalog"))).glob("recipes/*.yaml")}
    if str(target) in catalog:
        return _read(catalog[str(target)]), Path.cwd()
    near = get_close_matches(str(target), catalog, n=1)
    hint = f"did you mean {near[0]}?" if near else f"the catalog has {', '.join(sorted(catalog))}"
    raise AswatError(f"{target} is not a recipe file, a folder or a recipe of the catalog; {hint}")


def default_recipe(folder: Path) -> Recipe:
    return Recipe(name=_corpus_name(folder.name), sources=(Source(path="."),))


def _corpus_name(file_name: str) -> str:
    return re.sub(r"^\W+|[\\\n\ud800-\udfff]", "", file_name)[:96] or "corpus"


def source_problems(recipe: Recipe) -> list[Problem]:
    """What is wrong with the sources beyond their shape: patterns, and values outside the vocabulary."""
    problems = []
    for index, source in enumerate(recipe.sources):
        try:
            PathPattern(source.pattern or "*")
        except ValueError as error:
            problems.append(Problem(("sources", index, "pattern"), str(error)))
        for trait in (trait for trait in TRAITS if trait not in OPEN_TRAITS):
            own = source.vocabulary.get(trait, {})
            values = [((trait,), getattr(source, trait)), *((("vocabulary", trait, key), own[key]) for key in own)]
            for keys, value in values:
                if value and not standard_value(trait, value):
                    message = f"{value!r} is not a known {trait}; {suggestion(value, choices(trait))}"
                    problems.append(Problem(("sources", index, *keys), message))
    return problems


def _read(path: Path) -> Recipe:
    content, lines = parse_yaml(path)
    try:
        recipe = Recipe.model_validate(content)
        problems = source_problems(recipe)
    except ValidationError as error:
        problems = explain(error, content, Recipe)
    if problems:
        problems.sort(key=lambda problem: problem.line(lines))
        raise AswatError("\n".join(f"{path}, line {problem.line(lines)}: {problem}" for problem in problems))
    return recipe
