"""Running any of the sites on waitress."""

import errno
import logging
import sys
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.server import create_server

from exgen.errors import InputError
from exgen.web.pages import LARGEST_REQUEST

THREADS = 8
_MOST_FILES = 4096
_WINDOWS_SOCKETS = 500


def _most_connections() -> int:
    """Browsers keep several open each, and waitress's own limit of 100 would stall a class."""
    if sys.platform == "win32":
        return _WINDOWS_SOCKETS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed * 3 // 4


def run(
    app: WSGIApplication, host: str, port: int, ready: Callable[[str], None], threads: int = THREADS
) -> None:
    """Serve until interrupted. `ready` is given the address."""
    # A queue is normal when a class submits together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server: Any = create_server(
            app,
            host=host,
            port=port,
            threads=threads,
            connection_limit=_most_connections(),
            asyncore_use_poll=True,
            channel_timeout=20,
            cleanup_interval=5,
            max_request_body_size=LARGEST_REQUEST,
            max_request_header_size=64 * 1024,
            ident="exgen",
            trusted_proxy="127.0.0.1",
            trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
        )
    except (OSError, ValueError) as error:
        cause = f"cannot listen on {host}:{port} ({getattr(error, 'strerror', None) or error})"
        is_taken = getattr(error, "errno", None) == errno.EADDRINUSE
        raise InputError(cause, "choose another --port" + " or --host" * (not is_taken)) from None
    listening = getattr(server, "effective_listen", None)
    bound = listening[0][1] if listening else server.effective_port
    ready(f"http://{f'[{host}]' if ':' in host else host}:{bound}/")
    server.run()
