"""Starting and stopping the web server."""

import errno
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from seqlvq import InputError, limits

LOOPBACK = "localhost"
PORTS = range(5006, 5106)


def serve(
    host: str,
    port: int | None,
    url: str | None,
    users: Path | None,
    browser: bool,
    announce: Callable[[str], None],
) -> None:
    """Serve the dashboard until Ctrl-C, and then end the process."""
    port = free_port(host, port)
    import panel as pn

    from . import app

    server = pn.serve(
        lambda: app.create_app(),  # Panel calls only a plain function anew for each session
        title="seqlvq",
        address=host,
        port=port,
        websocket_origin=origins(host, port, url),
        start=False,
        show=False,
        verbose=False,
        basic_auth=users and str(users),
        cookie_secret=secrets.token_hex(32),
        websocket_max_message_size=2 * limits.UPLOAD_BYTES,
        check_unused_sessions_milliseconds=500,
        unused_session_lifetime_milliseconds=5000,
    )
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _exit)
    server.start()
    threading.Thread(target=app.warm_up, name="warm-up", daemon=True).start()
    address = url or f"http://{host}:{port}/"
    announce(address)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.io_loop.start()


def free_port(host: str, wanted: int | None) -> int:
    from tornado.netutil import bind_sockets

    for port in PORTS if wanted is None else [wanted]:
        try:
            sockets = bind_sockets(port, host)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        else:
            port = sockets[0].getsockname()[1]
            for bound in sockets:
                bound.close()
            return port
    raise InputError(f"Port {port} is in use. Choose another with --port.")


def origins(host: str, port: int, url: str | None) -> list[str]:
    names = ["localhost", "127.0.0.1"] + ([] if host == LOOPBACK else [host, socket.gethostname()])
    return [f"{name}:{port}" for name in names] + ([urlsplit(url).netloc] if url else [])


def _exit(*_: Any) -> None:
    # A normal exit would wait for each tab's epoch, and the server holds nothing to save.
    sys.stdout.flush()
    os._exit(0)
