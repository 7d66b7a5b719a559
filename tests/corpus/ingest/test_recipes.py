from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml

from corpus.ingest.recipes.loading import load_recipe
from schemas.errors import AswatError
from schemas.json_schema import recipe_schema
from schemas.processing import SEVEN_COPIES

START = "name: t\nsources:\n  - path: in\n"
PUBLISHED = files("schemas").joinpath("recipe.schema.json").read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "r.yaml").write_bytes(text.encode(encoding))
        return load_recipe(tmp_path / "r.yaml")[0]

    return run


def test_scalars_stay_as_typed(load):
    recipe = load(
        "name: null\nsources: [{path: 007, speaker: no}]\n"
        "labels: {no: null, 007: yes, on: NA, 1e3: 1e3, null: ~}\nsplits: {train: 1, test: [00000010, no, 1e3, null]}"
    )
    assert (recipe.name, recipe.sources[0].path, recipe.sources[0].speaker) == ("null", "007", "no")
    assert recipe.labels == {"no": "null", "007": "yes", "on": "NA", "1e3": "1e3", "null": "~"}
    assert (recipe.splits.train, recipe.splits.test) == (1.0, ("00000010", "no", "1e3", "null"))


def test_empty_keys_are_unset_and_switches_are_read(load):
    recipe = load(START + "    pattern: null\n    buckwalter: yes\nlexicon:\nlabels:\naugment: true\n")
    assert (recipe.sources[0].pattern, recipe.lexicon, recipe.labels) == (None, None, {})
    assert recipe.sources[0].buckwalter
    assert recipe.augment == SEVEN_COPIES
    assert load(START + "augment: false").augment is False


def test_sources_can_share_settings_or_be_bare_paths(load):
    recipe = load("name: t\nsources:\n  - &a {path: a, dialect: iraqi}\n  - {<<: *a, path: b}\n  - c")
    assert [(s.path, s.dialect) for s in recipe.sources] == [("a", "iraqi"), ("b", "iraqi"), ("c", None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_any_encoding(load, encoding):
    assert load((START + "labels: {a: سد الباب}\n").replace("\n", "\r\n"), encoding).labels == {"a": "سد الباب"}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("    patern: x", "line 4: sources[1].patern: unknown key; did you mean pattern?"),
        ("    segment: Allways", "line 4: sources[1].segment: 'Allways' is not a choice; did you mean always?"),
        ("    dialect: iraki x", "line 4: sources[1].dialect: 'iraki x' is not a known dialect; did you mean iraqi?"),
        ("    columns: {txt: a}", "line 4: sources[1].columns.txt: 'txt' is not a choice; did you mean text?"),
        ("    vocabulary: {gender: {1: mal}}", "gender.1: 'mal' is not a known gender; did you mean male?"),
        ("    pattern: '{label/x'", "line 4: sources[1].pattern: a brace is not closed"),
        ("    pattern: {label}/x.wav", "put the pattern in quotes"),
        ("dialect: iraqi", "line 4: dialect: unknown key here; it belongs under sources"),
        ("audio:\n  sample_rate: 16", "line 5: audio.sample_rate: 16 is too small; the nearest valid value is 8000"),
        ("augment:\n  pitch_shfit: [1]", "line 5: augment.pitch_shfit: unknown key; did you mean pitch_shift?"),
        ("augment:\n  time_stretch: [1.1, 9]", "line 5: augment.time_stretch[2]: 9 is too large"),
        ("augment:\n  noise: {path: a, snr: 3}", "line 5: augment.noise.snr: unknown key; did you mean snr_db?"),
        ("augment: maybe", "line 4: augment: "),
        ("splits: {train: 80}", "line 4: splits.train: 80 is too large; the nearest valid value is 1"),
        ("splits: {train: 0.5}", "line 4: splits: the shares add up to 0.5"),
        ("splits: {train: 1, valid: [a]}", "splits.valid: unknown key; did you mean validation?"),
        ("limits: {max_shrink: lots}", "limits.max_shrink: expected a number, such as 0.5, not 'lots'"),
        ("privacy: {columns: [split]}", "line 4: privacy.columns: every release has a column split"),
        ("labels:\n  a: b\n  a: c", "line 6: a is given twice, first on line 5"),
        ("audio:\n\tvad: webrtc", "use spaces, not tabs"),
        ("labels: &a [*a]", "is not a recipe in YAML"),
    ],
)
def test_a_mistake_gets_one_message_with_key_line_and_choice(load, lines, message):
    with pytest.raises(AswatError) as error:
        load(START + lines)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_a_misspelt_required_key_is_one_mistake(load):
    with pytest.raises(AswatError, match=r"^[^\n]*line 2: sourcs: unknown key; did you mean sources\?$"):
        load("name: t\nsourcs: [a]")


def test_a_folder_has_its_own_recipe_or_the_defaults(tmp_path):
    folder = tmp_path / "- تسجيلات"
    folder.mkdir()
    recipe, base = load_recipe(folder)
    assert (recipe.name, recipe.sources[0].path, base) == ("تسجيلات", ".", folder)
    (folder / "recipe.yaml").write_text(START)
    assert load_recipe(folder)[0].name == "t"
    with pytest.raises(AswatError, match="not a recipe file, a folder or a recipe of the catalog"):
        load_recipe(tmp_path / "missing")


def test_the_published_schema_is_current():
    assert recipe_schema() + "\n" == PUBLISHED, "run: aswat schema > schemas/recipe.schema.json"


def test_the_schema_accepts_recipes_as_an_editor_reads_them():
    validator = jsonschema.Draft202012Validator(yaml.safe_load(PUBLISHED))
    assert validator.is_valid(yaml.safe_load(START + "    age: 25\n    metadata: a.csv\nsplits: {train: 1, test: [7]}"))
    assert not validator.is_valid(yaml.safe_load(START + "    patern: x"))
    for path in Path(str(files("catalog"))).glob("recipes/*.yaml"):
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
        assert load_recipe(path.stem)[1] == Path.cwd()
