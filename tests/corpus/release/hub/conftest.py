import shutil

import pytest
from huggingface_hub import constants

import corpus
from corpus.release.hub import retries
from tests.hub import Hub
from tests.support import copy_digits, write_recipe


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub() as hub:
        for name, value in hub.environment(tmp_path / "hf").items():
            monkeypatch.setenv(name, value)
        # The client read the environment when it was imported.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        settings = {"ENDPOINT": hub.url, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_OFFLINE": False}
        settings |= {"HF_HUB_DISABLE_XET": True, "HF_HOME": str(tmp_path / "hf")}
        for name, value in (settings | {"HF_TOKEN_PATH": str(tmp_path / "hf" / "token")}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(retries, "DELAYS_SECONDS", (0.01,) * 3)
        yield hub


@pytest.fixture(scope="session")
def three_versions(data, tmp_path_factory):
    """Speakers 1 to 3; then 4 and 5 too; then one clip of speaker 1 fewer. Speaker 4 shares train's shards."""
    folder = tmp_path_factory.mktemp("three-versions")
    splits = {"train": ["00000001"], "validation": ["00000002"], "test": ["00000003"]}
    augment = {"time_stretch": [1.07], "pitch_shift": [], "noise_amplitude": None}
    recipe = write_recipe(folder, splits=splits, augment=augment, limits={"max_shrink": 0.5})
    first = copy_digits(data, folder / "clips", speakers=(1, 2, 3))
    corpus.build(recipe, folder / "out", workers=1)
    copy_digits(data, folder / "clips", speakers=(4, 5))
    splits["train"] += ["00000004", "00000005"]
    write_recipe(folder, splits=splits, augment=augment, limits={"max_shrink": 0.5})
    corpus.build(recipe, folder / "out", workers=1)
    first[0].unlink()
    corpus.build(recipe, folder / "out", workers=1)
    return folder / "out"


@pytest.fixture
def out(three_versions, tmp_path):
    return shutil.copytree(three_versions, tmp_path / "out", symlinks=True)
