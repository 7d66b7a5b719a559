"""The way into a build, with or without an orchestrator."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from corpus.files import write_whole
from corpus.ingest.recipes.loading import RECIPE_FILE, load_recipe
from corpus.pipeline.batches import Batches, Executor, Progress, local_executor
from corpus.pipeline.keys import key_of
from corpus.pipeline.listening.models import with_models_located
from corpus.pipeline.sound_index import Holding, intact_shards
from corpus.pipeline.store import Store
from corpus.pipeline.supervisor import stop_idle_workers, warm_up
from corpus.pipeline.survey import Survey, survey
from corpus.release.folder import CorpusFolder
from corpus.release.hub.ledger import erasure_notes
from corpus.release.reader import open_release
from corpus.speakers.register import load_register
from corpus.threads import all_cores
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.register import Register
from schemas.summary import REPORT, Summary

_UNNAMED = "Arabic speech corpus"  # a folder's name may be a person's
_PASSING_FAULTS = {"crashed", "hung", "changed"}
_MOST_WARMED = 2  # one new file must not start a worker on each of 64 cores


def build(
    target: str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    resplit: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Build a recipe file, a folder or a catalog recipe into `out`, by default out/NAME. Prefect is not used."""
    workers = workers or all_cores()
    with planned(target, out, resplit, progress, workers) as plan:
        return plan.unchanged() or plan.run(local_executor(workers), workers)


@dataclass
class PlannedBuild:
    """A build that holds its folder's lock and knows its input."""

    recipe: Recipe
    folder: CorpusFolder
    register: Register
    store: Store
    survey: Survey
    resplit: bool
    progress: Progress

    def unchanged(self) -> Summary | None:
        """The last build's summary, if this one would do just the same."""
        written = (self.folder.latest, self.folder.summary, self.folder.rejected, self.folder.root / REPORT)
        if self.resplit or not all(path.exists() for path in written):
            return None
        if self.store.table("finished", str).get("state") != self._state():
            return None
        last = open_release(self.folder.latest)
        if len(intact_shards(last, self.store.table("holding", Holding))) < len(last.manifest.shards):
            return None
        summary = Summary.model_validate_json(self.folder.summary.read_bytes())
        return self._with_erasure_notes(summary.model_copy(update={"changed": False, "path": str(self.folder.latest)}))

    def run(self, executor: Executor, workers: int) -> Summary:
        from corpus.audit.report import write_report
        from corpus.pipeline.steps import run_steps

        finished = self.store.table("finished", str)
        finished.put({"state": ""})
        batches = Batches(executor, workers, self.folder.work, self.recipe.limits.max_stall_seconds, self.progress)
        summary = run_steps(self.recipe, self.survey, self.folder, self.register, self.store, batches, self.resplit)
        self.store.remove_postponed()
        write_whole(self.folder.summary, summary.model_dump_json(indent=1).encode())
        write_report(self.folder)
        if not _PASSING_FAULTS & summary.rejects.keys():  # those files deserve another try
            finished.put({"state": self._state()})
        return self._with_erasure_notes(summary)

    def _state(self) -> str:
        files = (self.folder.latest / "manifest.json", self.folder.decisions)
        return key_of(self.survey.fingerprint, self.register, [path.read_bytes() for path in files if path.exists()])

    def _with_erasure_notes(self, summary: Summary) -> Summary:
        return summary.model_copy(update={"notes": summary.notes + erasure_notes(self.folder, self.register)})


@contextmanager
def planned(
    target: str | Path,
    out: str | Path | None,
    resplit: bool = False,
    progress: Progress | None = None,
    local_workers: int = 0,
) -> Iterator[PlannedBuild]:
    recipe, base = load_recipe(target)
    recipe = with_models_located(recipe, base)
    folder = CorpusFolder(Path(out).expanduser() if out else default_out(recipe))
    if not _has_recipe(Path(target).expanduser()):
        recipe = recipe.model_copy(update={"name": _UNNAMED})
    progress = progress or (lambda step, done, total: None)

    def on_new_files(step: str, done: float, total: float) -> None:
        warm_up(min(local_workers, _MOST_WARMED))  # there will be work, and the rest of planning leaves cores idle
        progress(step, done, total)

    with folder.locked():
        register = load_register(folder)
        with closing(Store(folder.cache)) as store:
            if not all(entry.erased for entry in register.forgotten):
                from corpus.pipeline.forget import finish_erasing

                finish_erasing(folder, register, store)
            store.postpone_removals()
            try:
                found = survey(recipe, base, folder.root, store, on_new_files)
                yield PlannedBuild(recipe, folder, register, store, found, resplit, progress)
            except AswatError as error:
                raise AswatError("\n".join([str(error), *erasure_notes(folder, register)])) from error
            finally:
                stop_idle_workers()


def default_out(recipe: Recipe) -> Path:
    return Path("out", recipe.name).absolute()


def _has_recipe(target: Path) -> bool:
    """False where the recipe, and so its name, was made up from a folder or an archive."""
    if target.is_dir():
        return (target / RECIPE_FILE).is_file()
    return not target.exists() or target.suffix.lower() in (".yaml", ".yml", ".json")
