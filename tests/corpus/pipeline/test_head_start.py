import pytest

import corpus
from corpus.pipeline import analyse
from corpus.pipeline.batches import local_executor
from corpus.pipeline.head_start import head_start
from corpus.pipeline.run import planned
from tests.processes import until
from tests.support import copy_digits, rows_of, write_recipe


@pytest.fixture
def recipe(data, tmp_path, monkeypatch):
    monkeypatch.setattr(analyse, "_LEAST_COST", 1)  # so that ten clips make several batches
    copy_digits(data, tmp_path / "clips")
    return write_recipe(tmp_path)


def test_a_head_start_saves_work_and_changes_no_row(recipe, tmp_path):
    def analysed(totals):
        return lambda step, done, total: step == "analyse" and totals.append(total)

    whole, rest = [], []
    corpus.build(recipe, tmp_path / "plain", workers=1, progress=analysed(whole))
    with planned(recipe, tmp_path / "ahead", progress=analysed(rest)) as plan:
        with head_start(plan, 1):
            until(lambda: list(plan.folder.work.glob("*.faults")))
        plan.run(local_executor(1), 1)
    assert 0 < rest[0] < whole[0]
    assert rows_of(tmp_path / "ahead") == rows_of(tmp_path / "plain")


def test_an_orchestrator_that_fails_to_start_ends_the_head_start(recipe, tmp_path):
    with planned(recipe, tmp_path / "out") as plan:
        with pytest.raises(ConnectionError), head_start(plan, 1):
            until(lambda: list(plan.folder.work.glob("*.job")))
            raise ConnectionError
        assert not list(plan.folder.work.glob("*.job"))
    assert corpus.build(recipe, tmp_path / "out", workers=1).clips == 10
