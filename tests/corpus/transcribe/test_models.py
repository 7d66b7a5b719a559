import shutil

import ctranslate2
import pytest

from corpus.transcribe import models
from schemas.errors import AswatError
from schemas.listening import Transcribe
from tests.hub import Hub


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "model_cache", lambda: tmp_path / "models")
    return tmp_path / "models"


@pytest.fixture
def converted(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "config.json").write_text("{}")
    (tmp_path / "mine" / "model.bin").write_bytes(b"weights")
    return tmp_path / "mine"


def test_a_model_is_a_folder_beside_the_recipe_or_a_name_on_the_hub(converted):
    assert models.locate("mine", converted.parent) == str(converted)
    assert models.locate("someone/whisper-iraqi@v2", converted.parent) == "someone/whisper-iraqi@v2"
    with pytest.raises(AswatError, match="neither a folder"):
        models.locate("whisper-small", converted.parent)


def test_a_folder_is_known_by_its_weights_and_not_its_path(converted):
    moved = shutil.copytree(converted, converted.with_name("moved"))
    assert models.identity(str(moved)) == models.identity(str(converted))
    (moved / "model.bin").write_bytes(b"trained")
    assert models.identity(str(moved)) != models.identity(str(converted))


def test_another_kind_of_model_is_refused(tmp_path, own_cache):
    (tmp_path / "config.json").write_text('{"model_type": "wav2vec2"}')
    with pytest.raises(AswatError, match="a wav2vec2 model, not a Whisper"):
        models.ready(str(tmp_path))


def test_a_name_that_the_hub_lacks_leaves_nothing_behind(tmp_path, own_cache, monkeypatch):
    with Hub() as hub:
        for name, value in hub.environment(tmp_path / "hf").items():
            monkeypatch.setenv(name, value)
        with pytest.raises(AswatError, match="the hub has no such model"):
            models.ready("nobody/whisper-none")
    assert not [path for path in own_cache.glob("whisper/*") if path.is_dir()]


def test_no_more_workers_hold_a_model_than_memory_allows(converted):
    settings = Transcribe(model=str(converted), device="cpu")
    assert models.prepare_recogniser(settings) > 1
    with (converted / "model.bin").open("wb") as file:
        file.truncate(2**41)  # sparse
    assert models.prepare_recogniser(settings) == 1
    assert models.prepare_recogniser(settings.model_copy(update={"workers": 40})) == 40


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="needs a machine without a GPU")
def test_a_gpu_is_optional_unless_asked_for():
    assert not models.uses_gpu("auto")
    with pytest.raises(AswatError, match="no GPU was found"):
        models.uses_gpu("cuda")
