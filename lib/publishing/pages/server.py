"""Serve a built site to this machine only."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from lib.publishing.errors import BuildError


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """A page makes dozens of requests, and none is news."""

    def handle(self) -> None:
        with suppress(ConnectionError):  # A browser hangs up whenever its reader moves on.
            super().handle()


class SiteServer(ThreadingHTTPServer):
    """A server for the folder ``site``. Port 0 takes any free port."""

    request_queue_size = 64

    def __init__(self, site: Path, port: int = 0) -> None:
        if not (site / "index.html").is_file():
            raise BuildError(f"There is no site in {site}. Run `proofbook build` first.")
        try:
            super().__init__(("127.0.0.1", port), partial(_QuietHandler, directory=str(site)))
        except (OSError, OverflowError) as error:
            raise BuildError(f"Cannot listen on port {port}: {error}. Try --port.") from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"
