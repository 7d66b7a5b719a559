import textwrap

import pytest

from corpus.ingest.plan import make_plan
from corpus.ingest.recipes.loading import load_recipe
from tests.corpus.ingest.collection import write_files


@pytest.fixture
def put(tmp_path):
    """Write files into the source folder: recordings by name, and others with their content."""
    return lambda *recordings, others=None: write_files(tmp_path / "in", recordings, others or {})


@pytest.fixture
def plan(tmp_path):
    """Plan the source folder, with further lines for its source and for the recipe."""

    def run(source="", recipe="", path="in"):
        text = f"name: t\nsources:\n  - path: {path}\n{textwrap.indent(source, '    ')}\n{recipe}\n"
        (tmp_path / "r.yaml").write_text(text, encoding="utf-8")
        return make_plan(*load_recipe(tmp_path / "r.yaml"), tmp_path / "out")

    return run
