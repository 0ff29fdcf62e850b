"""A server for looking at a site on this computer alone."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        """Windows may know .js as plain text, which a browser will not run."""
        return "text/javascript" if path.endswith(".js") else super().guess_type(path)

    def send_head(self) -> Any:
        """Another site's page could reach this server under a host name of its own."""
        if self.headers.get("Host", "").rpartition(":")[0] not in (LOOPBACK, "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        return super().send_head()

    def list_directory(self, path: object) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, *_: object) -> None: ...


class Preview(ThreadingHTTPServer):
    """Call `serve_forever`. Port 0 is any free one."""

    def __init__(self, folder: Path, port: int = 0) -> None:
        super().__init__((LOOPBACK, port), partial(_Handler, directory=str(folder)))
        self.address = f"http://{LOOPBACK}:{self.server_port}/"
