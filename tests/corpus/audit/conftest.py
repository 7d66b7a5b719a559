import pytest

from corpus.pipeline.supervisor import stop_idle_workers


@pytest.fixture(scope="module", autouse=True)
def warm_workers():
    """One worker for all the small builds of a module."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corpus.pipeline.run.stop_idle_workers", lambda: None)
        yield
    stop_idle_workers()
