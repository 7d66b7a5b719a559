"""Fetching what a URL holds, through fsspec."""

import hashlib
import re
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from corpus.ingest.sources.archives import Member, archive_members, is_archive
from corpus.ingest.sources.copies import Copy
from schemas.errors import AswatError

_VERSION_KEYS = ("ETag", "etag", "md5Hash", "blob_id", "sha", "Last-Modified", "LastModified", "mtime", "created")


def is_url(location: str) -> bool:
    return bool(re.match(r"[a-z][\w+.:-]+://", location, re.IGNORECASE)) and not location.startswith("file://")


def public_url(url: str) -> str:
    """Without the password or token that it may carry."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{unquote(parts.path)}"


def fetch(url: str, options: Mapping[str, str | bool], pinned: bool, copy: Copy, unpack: bool = True) -> None:
    if pinned and copy.is_current("pinned"):
        return
    try:
        members, single = _remote_members(url, options)
        stamps = [f"{member.name} {member.stamp}" for member in members if member.stamp]
        stamp = hashlib.sha256("\n".join(stamps).encode()).hexdigest() if len(stamps) == len(members) else None
        stamp = "pinned" if pinned else stamp
        if copy.is_current(stamp):
            return
        copy.check_total(sum(member.size or 0 for member in members), len(members))
        if not single or not unpack:
            copy.update(stamp, members)
            return
        with copy.received(members[0], "download") as (download, _):
            whole = [members[0]._replace(open=partial(download.open, "rb"))]
            copy.update(stamp, archive_members(download, copy.check_total) if is_archive(download) else whole)
    except AswatError:
        raise
    except ImportError as error:
        advice = "pip install 'aswat[s3]'" if url.lower().startswith("s3") else error
        raise AswatError(f"{copy.origin} needs another package: {advice}") from error
    except Exception as error:  # each of fsspec's backends has errors of its own
        raise AswatError(f"{copy.origin} could not be fetched: {_cause(error)}") from error


def _remote_members(url: str, options: Mapping[str, str | bool]) -> tuple[list[Member], bool]:
    import fsspec

    web = url.lower().startswith(("http://", "https://"))
    settings: dict[str, Any] = {
        key: {"true": True, "false": False}.get(str(v).lower(), v) for key, v in options.items()
    }
    if web:
        import aiohttp

        # aiohttp's default gives a whole download five minutes, and ignores the proxy settings.
        timeout = aiohttp.ClientTimeout(total=None, sock_connect=30, sock_read=120)
        settings |= {"client_kwargs": {"trust_env": True, "timeout": timeout}, "block_size": 0}
    system, path = fsspec.core.url_to_fs(url, use_listings_cache=False, skip_instance_cache=True, **settings)

    def member(name: str, location: str, info: dict[str, Any]) -> Member:
        version = [str(info[key]) for key in _VERSION_KEYS if info.get(key)]
        stamp = " ".join([*version, str(info.get("size"))]) if version else None
        return Member(unquote(name) if web else name, info.get("size"), partial(system.open, location, "rb"), stamp)

    info = system.info(path)
    if info["type"] != "directory" and not (web and url.endswith("/")):
        return [member(urlsplit(url).path.rpartition("/")[2] or "download", path, info)], True
    found = sorted(system.find(path, detail=True).items())
    return [
        member(location.removeprefix(path).lstrip("/"), location, system.info(location) if web else details)
        for location, details in found
        if details["type"] == "file" and not location.endswith("/")
    ], False


def _cause(error: BaseException) -> str:
    # fsspec reports every failure over HTTP as a missing file; the cause tells a 404 from a server that is down.
    cause = error.__cause__ or error
    if status := getattr(cause, "status", None):
        return f"the server answered {status}"
    return "nothing is there" if isinstance(cause, FileNotFoundError) else str(cause) or type(cause).__name__
