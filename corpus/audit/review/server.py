"""The review page's server, on loopback.

The page itself holds no data. Everything else needs a key, which the page takes from the fragment of its address and
sends in a header: another site can't know it, and no cookie or link carries it.
"""

import secrets
import socket
from collections.abc import Callable
from pathlib import Path

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from corpus.audit.decisions import read_decisions
from corpus.audit.originals import original
from corpus.audit.review.desk import Answer, Desk
from corpus.audit.templates import render_page
from corpus.release.folder import CorpusFolder
from schemas.errors import AswatError

_HOST = "127.0.0.1"
_CONTEXT_SECONDS = 1.5
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def review(path: str | Path, port: int = 0, on_ready: Callable[[str], None] = print) -> None:
    """Serve the page until interrupted. `on_ready` is given its address; port 0 is any free one."""
    key = secrets.token_urlsafe(24)
    app = _app(CorpusFolder.existing(path), key)
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise AswatError(f"port {port} can't be used ({error.strerror}); choose another, or leave it out") from error
    with listener:
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/#{key}")
        uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", ws="none")).run([listener])


class _Current:
    """A build, an audit or a `forget` may run while the page is open."""

    def __init__(self, folder: CorpusFolder) -> None:
        self._folder = folder
        self._stamp, self._desk = self._files(), Desk(folder)

    def __call__(self) -> Desk:
        if (stamp := self._files()) != self._stamp:
            self._desk, self._stamp = Desk(self._folder), stamp
        return self._desk

    def _files(self) -> list[int]:
        paths = (self._folder.latest / "manifest.json", self._folder.flagged, self._folder.register)
        return [path.stat().st_mtime_ns for path in paths if path.exists()]


def _app(folder: CorpusFolder, key: str) -> Starlette:
    read_decisions(folder)  # a damaged file is reported now, not on the first decision
    desk, page = _Current(folder), render_page("review")

    async def guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
        own = f"http://{request.headers['host']}"
        has_key = secrets.compare_digest(request.headers.get("x-aswat-key", "").encode(), key.encode())
        response: Response
        if request.headers.get("origin", own) != own or not (has_key or request.scope["path"] == "/"):
            response = PlainTextResponse("Open the address that `aswat review` printed.", 403)
        else:
            response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def queue(request: Request) -> Response:
        return JSONResponse(
            desk().queue(request.query_params.get("show", "open"), request.query_params.get("search", ""))
        )

    def published(request: Request) -> Response:
        ((_, flac),) = desk().edition.flacs([desk().clip(request.path_params["clip"])])
        return Response(flac, media_type="audio/flac")

    def recorded(request: Request) -> Response:
        clip = desk().clip(request.path_params["clip"])
        flac, start = original(clip.origin, clip.duration, _CONTEXT_SECONDS)
        return Response(flac, headers={"X-Clip-Start": str(start)}, media_type="audio/flac")

    async def decide(request: Request) -> Response:
        answer = msgspec.json.decode(await request.body(), type=Answer)
        return JSONResponse(await run_in_threadpool(lambda: desk().decide(answer)))

    def refuse(request: Request, error: Exception) -> Response:
        return PlainTextResponse(str(error), 400)

    return Starlette(
        routes=[
            Route("/", lambda request: HTMLResponse(page)),
            Route("/queue", queue),
            Route("/published/{clip}", published),
            Route("/recorded/{clip}", recorded),
            Route("/decisions", decide, methods=["POST"]),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=[_HOST, "localhost"]),  # against DNS rebinding
            Middleware(BaseHTTPMiddleware, dispatch=guard),
        ],
        exception_handlers=dict.fromkeys((AswatError, OSError, msgspec.DecodeError), refuse),
    )
