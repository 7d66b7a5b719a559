"""Prefect's server, on the socket that it is handed, for as long as its stdin stays open.

So it ends with the command that started it, however that ends.
"""

import gc
import os
import socket
import sys
import threading
from collections.abc import Callable


def serve(descriptor: int, temporary: bool) -> None:
    gc.disable()  # all that the start allocates is kept, and looking through it again and again is slow
    stop: list[Callable[[], None]] = [lambda: os._exit(0)]

    def watch() -> None:
        sys.stdin.read()
        stop[-1]()

    threading.Thread(target=watch, daemon=True).start()

    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if settings.api.url:
        return  # started on the chance that no profile names a server
    settings.home.mkdir(parents=True, exist_ok=True)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            with FileLock(settings.home / "aswat-start.lock"):  # two at once would both try to make the database
                await super().startup(sockets)
            gc.freeze()
            gc.enable()
            stop.append(lambda: setattr(self, "should_exit", True))

    app = create_app(ephemeral=temporary, final=True)
    config = uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=2)
    Server(config).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    serve(int(sys.argv[1]), temporary=sys.argv[2] == "temporary")
    os._exit(0)  # taking the interpreter apart would take a second more
