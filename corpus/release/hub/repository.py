"""A dataset's repository on the hub, as far as a push needs to see it."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, constants, get_token
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.hf_api import DatasetInfo, GitRefs, RepoFile
from huggingface_hub.utils import validate_repo_id
from pydantic import ValidationError

from corpus.release.hub import retries
from corpus.release.hub.retries import patiently
from schemas.errors import AswatError
from schemas.manifest import FORMAT_VERSION, Manifest

KIND = "dataset"
CARD = "README.md"
MANIFEST = "manifest.json"
SHARD = re.compile(r"data/(?:train|validation|test)-(?:original|augmented)-(?P<digest>[0-9a-f]{16})\.parquet")


@dataclass(frozen=True)
class Snapshot:
    """The repository at one commit."""

    commit: str
    files: dict[str, RepoFile]
    manifest: Manifest | None  # None where no release has been pushed


def check_destination(name: str) -> None:
    """All that can be known without asking the hub."""
    try:
        validate_repo_id(name)
    except HFValidationError as error:
        raise AswatError(f"{name} is not a repository's name: {error}") from None
    if "/" not in name:
        raise AswatError(f"{name} does not say whose repository it is; write it as ORG/NAME")
    if not get_token():
        raise AswatError("a push needs a token that may write: log in with `hf auth login`, or set HF_TOKEN")


class Repository:
    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.api = HfApi(endpoint=constants.ENDPOINT)
        self.url = f"{self.api.endpoint}/datasets/{name}"
        self._scratch = scratch

    def is_private(self) -> bool | None:
        """None if there is no such repository, or none that this token may see."""

        def ask() -> bool | None:
            try:
                return bool(self._info("main").private)
            except RepositoryNotFoundError:
                return None

        return patiently(f"look up {self.name}", ask)

    def create(self, private: bool) -> None:
        patiently(
            f"create {self.name}",
            lambda: self.api.create_repo(self.name, repo_type=KIND, private=private, exist_ok=True),
        )

    def commit_at(self, revision: str) -> str:
        return str(patiently(f"look up {revision} of {self.name}", lambda: self._info(revision)).sha)

    def snapshot(self, revision: str = "main") -> Snapshot:
        commit = self.commit_at(revision)
        tree = patiently(
            f"list the files of {self.name}",
            lambda: list(self.api.list_repo_tree(self.name, repo_type=KIND, revision=commit, recursive=True)),
        )
        files = {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}
        return Snapshot(commit, files, self._manifest(commit) if MANIFEST in files else None)

    def refs(self) -> GitRefs:
        return patiently(
            f"list the tags of {self.name}",
            lambda: self.api.list_repo_refs(self.name, repo_type=KIND, include_pull_requests=True),
        )

    def tagged_versions(self) -> list[int]:
        return sorted(int(tag.name[1:]) for tag in self.refs().tags if re.fullmatch(r"v[1-9][0-9]*", tag.name))

    def download(self, path: str, commit: str) -> Path:
        """Into scratch, and not the user's cache, where `forget` would not find it."""
        folder = tempfile.mkdtemp(dir=self._scratch)
        fetched = patiently(
            f"fetch {path} from {self.name}",
            lambda: self.api.hf_hub_download(
                self.name, path, repo_type=KIND, revision=commit, local_dir=folder, cache_dir=folder
            ),
        )
        return Path(fetched)

    def _info(self, revision: str) -> DatasetInfo:
        return self.api.dataset_info(self.name, revision=revision, timeout=retries.TIMEOUT_SECONDS)

    def _manifest(self, commit: str) -> Manifest:
        try:
            manifest = Manifest.model_validate_json(self.download(MANIFEST, commit).read_bytes())
        except ValidationError:
            raise AswatError(f"{self.name} has a {MANIFEST} that is not Aswat's; push to another repository") from None
        if manifest.format_version > FORMAT_VERSION:
            raise AswatError(f"{self.name} was pushed by a newer Aswat; upgrade to push to it")
        check_paths(manifest, self.name)
        return manifest


def check_paths(manifest: Manifest, place: object) -> None:
    """A manifest decides what is sent and what is deleted, so it may name nothing but shards."""
    for shard in manifest.shards:
        if not SHARD.fullmatch(shard.path):
            raise AswatError(f"the {MANIFEST} of {place} is damaged: {shard.path} is not a shard")
