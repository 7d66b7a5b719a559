"""A hub on loopback, for the real `huggingface_hub` and `datasets` clients, with faults on request.

It keeps commits, refs and large files apart as the Hub does: a squash leaves tags and large files where they are.
"""

import base64
import hashlib
import json
import re
import threading
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_dummy"
DATE = "2026-01-01T00:00:00.000Z"


class Refusal(Exception):
    def __init__(self, status, message, code=None):
        self.status, self.headers = status, {"X-Error-Message": message} | ({"X-Error-Code": code} if code else {})


@dataclass(frozen=True)
class Large:
    """A pointer into the store of large files."""

    sha256: str
    size: int


@dataclass
class Commit:
    parent: str | None
    title: str
    files: dict


@dataclass
class Repo:
    private: bool = True
    commits: dict = field(default_factory=dict)
    branches: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)
    store: dict = field(default_factory=dict)  # content, by checksum
    names: dict = field(default_factory=dict)  # the path and ref that each was first committed under

    def __post_init__(self):
        self.commit("initial commit", {".gitattributes": b"*.parquet filter=lfs\n"})

    def commit(self, title, changes, branch="main"):
        """A change of None deletes."""
        parent = self.branches.get(branch)
        files = (self.commits[parent].files if parent else {}) | changes
        sha = hashlib.sha1(uuid.uuid4().bytes).hexdigest()
        self.commits[sha] = Commit(parent, title, {path: file for path, file in files.items() if file is not None})
        self.branches[branch] = sha
        for path, file in changes.items():
            if isinstance(file, Large):
                self.names.setdefault(file.sha256, (path, branch))
        return sha

    def large(self, content):
        self.store[hashlib.sha256(content).hexdigest()] = content
        return Large(hashlib.sha256(content).hexdigest(), len(content))

    def resolve(self, revision):
        sha = self.branches.get(revision) or self.tags.get(revision) or revision
        if sha not in self.commits:
            raise Refusal(404, "Invalid rev id", "RevisionNotFound")
        return sha

    def files(self, revision="main"):
        return self.commits[self.resolve(revision)].files

    def read(self, path, revision="main"):
        file = self.files(revision).get(path)
        content = self.store.get(file.sha256) if isinstance(file, Large) else file
        if content is None:
            raise Refusal(404, "Entry not found", "EntryNotFound")
        return content

    def history(self, revision="main"):
        """Oldest first."""
        commit = self.commits[self.resolve(revision)]
        return [*(self.history(commit.parent) if commit.parent else ()), commit]


@dataclass
class Fault:
    request: str  # a pattern for "METHOD /path"
    kind: object  # a status; "drop" or "stall" before the work; "lose" the answer after it; or a function to call first
    times: float = 1
    after: int = 0


class Hub:
    def __init__(self):
        self.repos, self.faults, self.requests, self.received = {}, [], [], 0
        self.lock = threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (Handler,), {"hub": self}))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def environment(self, home):
        """For a process that must talk to this hub only, and keep its files under `home`."""
        caches = {"HF_HOME": "", "HF_HUB_CACHE": "hub", "HF_DATASETS_CACHE": "datasets", "HF_XET_CACHE": "xet"}
        settings = {"HF_ENDPOINT": self.url, "HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": "1", "HF_HUB_OFFLINE": "0"}
        settings["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"  # which would go to another host
        return settings | {name: str(home / folder) for name, folder in caches.items()}

    def fault_for(self, request):
        with self.lock:
            self.requests.append(request)
            for fault in self.faults:
                if fault.times and re.search(fault.request, request):
                    fault.after -= 1
                    if fault.after < 0:
                        fault.times -= 1
                        return fault.kind
        return None


def _git_hash(content):
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def _entry(path, file):
    if isinstance(file, Large):
        lfs = {"oid": file.sha256, "size": file.size, "pointerSize": 130}
        return {"type": "file", "path": path, "size": file.size, "oid": _git_hash(file.sha256.encode()), "lfs": lfs}
    return {"type": "file", "path": path, "size": len(file), "oid": _git_hash(file)}


def _entries(files):
    folders = {path[:end] for path in files for end, letter in enumerate(path) if letter == "/"}
    entries = {path: {"type": "directory", "path": path, "oid": "0" * 40, "size": 0} for path in folders}
    return dict(sorted((entries | {path: _entry(path, file) for path, file in files.items()}).items()))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle_any(self):
        url = urlsplit(self.path)
        self.query = parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.hub.received += len(self.body)
        fault = self.hub.fault_for(f"{self.command} {url.path}")
        self.status, self.extra, answer = 200, {}, {}
        try:
            if callable(fault):
                fault()
            elif isinstance(fault, int):
                raise Refusal(fault, "injected")
            if fault not in ("drop", "stall"):
                with self.hub.lock:
                    answer = self.route(url.path)
        except Refusal as refusal:
            self.status, self.extra = refusal.status, refusal.headers
        if fault in ("drop", "stall", "lose"):
            time.sleep(3 if fault == "stall" else 0)
            self.close_connection = True
            return
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(self.status)
        for name, value in (self.extra | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = handle_any

    def route(self, path):
        if upload := re.fullmatch(r"/upload/(.+)/(\w+)", path):
            if self.hub.repos[upload[1]].large(self.body).sha256 != upload[2]:
                raise Refusal(400, "wrong checksum")
            return {}
        allowed = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if not allowed and "Authorization" in self.headers:
            raise Refusal(401, "Invalid credentials in Authorization header")
        if path == "/api/validate-yaml":
            return {}
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        found = re.fullmatch(r"(?:/api)?/datasets/([^/]+/[^/]+?)(?:\.git)?(?:/([\w-]+)(?:/([^/]+)(?:/(.*))?)?)?", path)
        self.name, action, revision, rest = [unquote(part or "") for part in found.groups()] if found else [""] * 4
        repo = self.hub.repos.get(self.name)
        if not repo or (not allowed and (repo.private or action in ("commit", "tag"))):
            raise Refusal(404 if allowed else 401, "Repository not found", "RepoNotFound")
        return getattr(self, f"on_{action.replace('-', '_') or 'revision'}")(repo, revision or "main", rest)

    def create(self, asked):
        name = f"{asked['organization']}/{asked['name']}"
        if name in self.hub.repos:
            self.status = 409
        else:
            self.hub.repos[name] = Repo(private=asked.get("visibility") == "private")
        return {"url": f"{self.hub.url}/datasets/{name}"}

    def on_revision(self, repo, revision, _):
        siblings = [{"rfilename": path} for path in repo.files(revision)]
        return {"id": self.name, "sha": repo.resolve(revision), "private": repo.private, "siblings": siblings}

    def on_refs(self, repo, *_):
        def listed(refs, kind):
            return [{"name": name, "ref": f"refs/{kind}/{name}", "targetCommit": sha} for name, sha in refs.items()]

        branches = {name: sha for name, sha in repo.branches.items() if not name.startswith("refs/")}
        refs = {"branches": listed(branches, "heads"), "tags": listed(repo.tags, "tags")}
        return refs | {"converts": [], "pullRequests": []}

    def on_tree(self, repo, revision, folder):
        entries = _entries(repo.files(revision))
        if folder and folder not in entries:
            raise Refusal(404, "Entry not found", "EntryNotFound")
        deep, prefix = self.query.get("recursive", [""])[0].lower() == "true", f"{folder}/" if folder else ""
        return [
            e for path, e in entries.items() if path.startswith(prefix) and (deep or "/" not in path[len(prefix) :])
        ]

    def on_paths_info(self, repo, revision, _):
        entries = _entries(repo.files(revision))
        return [entries[path] for path in parse_qs(self.body.decode())["paths"] if path in entries]

    def on_resolve(self, repo, revision, path):
        content = repo.read(path, revision)
        file = repo.files(revision)[path]
        etag = file.sha256 if isinstance(file, Large) else _git_hash(content)
        self.extra = {"ETag": f'"{etag}"', "X-Repo-Commit": repo.resolve(revision), "Accept-Ranges": "bytes"}
        if asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            first, last = int(asked[1]), min(int(asked[2] or len(content)), len(content) - 1)
            self.status, self.extra["Content-Range"] = 206, f"bytes {first}-{last}/{len(content)}"
            return content[first : last + 1]
        return content

    def on_preupload(self, repo, revision, _):
        ignored = repo.files(revision).get(".gitignore", b"").decode().split()
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {
            "files": [
                {"path": path, "uploadMode": mode, "shouldIgnore": path.partition("/")[0] in ignored}
                for path, mode in modes.items()
            ]
        }

    def on_info(self, repo, *_):
        objects = json.loads(self.body)["objects"]
        for wanted in objects:
            if wanted["oid"] not in repo.store:
                wanted["actions"] = {"upload": {"href": f"{self.hub.url}/upload/{self.name}/{wanted['oid']}"}}
        return {"objects": objects}

    def on_commit(self, repo, branch, _):
        header, *lines = map(json.loads, self.body.splitlines())
        if header["value"].get("parentCommit", repo.branches[branch]) != repo.branches[branch]:
            raise Refusal(412, "A commit has happened since")
        changes = {}
        for kind, value in ((line["key"], line["value"]) for line in lines):
            if kind == "file":
                changes[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile" and value["oid"] in repo.store:
                changes[value["path"]] = Large(value["oid"], value["size"])
            elif kind == "deletedFile" and value["path"] in repo.files(branch):
                changes[value["path"]] = None
            else:
                raise Refusal(400, f"bad {kind}")
        sha = repo.commit(header["value"]["summary"], changes, branch)
        return {"commitUrl": f"{self.hub.url}/datasets/{self.name}/commit/{sha}", "commitOid": sha}

    def on_tag(self, repo, revision, _):
        if self.command == "DELETE":
            repo.resolve(revision)
            del repo.tags[revision]
        elif (tag := json.loads(self.body)["tag"]) in repo.tags:
            raise Refusal(409, "Tag exists")
        else:
            repo.tags[tag] = repo.resolve(revision)
        return {}

    def on_super_squash(self, repo, branch, _):
        files = repo.files(branch)
        del repo.branches[branch]
        repo.commit(json.loads(self.body)["message"], files, branch)
        return {}

    def on_lfs_files(self, repo, *_):
        if self.command == "POST":
            for sha in json.loads(self.body)["deletions"]["sha"]:
                del repo.store[sha]
            return {}
        named = ((sha, len(content), *repo.names.get(sha, ("", None))) for sha, content in repo.store.items())
        return [
            {"fileOid": sha, "oid": sha[:40], "filename": path, "ref": ref, "size": size, "pushedAt": DATE}
            for sha, size, path, ref in named
        ]


def assert_serves(repo, revision, release):
    """That revision has each of the release's files, and no other shard."""
    files = {str(path.relative_to(release)): path.read_bytes() for path in release.rglob("*") if path.is_file()}
    assert {path: repo.read(path, revision) for path in files} == files
    assert all(path in files for path in repo.files(revision) if re.match(r"data/\w+-(original|augmented)-", path))


@contextmanager
def without(out, *versions):
    """The corpus as it was before these versions were built."""
    for version in versions:
        (out / version).rename(out / f"later-{version}")
    try:
        yield
    finally:
        for version in versions:
            (out / f"later-{version}").rename(out / version)
