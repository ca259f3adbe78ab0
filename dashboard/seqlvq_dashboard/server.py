"""Starting and stopping the web server."""

import asyncio
import errno
import ipaddress
import json
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from seqlvq import InputError

LOOPBACK = "localhost"
PORTS = range(5006, 5106)
# How long a page may take to load its scripts and connect; it is empty until then. Its session
# must last as long as its token, or Panel would build it again with style sheets from the internet.
CONNECTING_SECONDS = 300


def serve(
    host: str,
    port: int | None,
    url: str | None,
    users: Path | None,
    browser: bool,
    tell: Callable[[str], None],
) -> None:
    """Serve the dashboard until Ctrl-C, and then end the process."""
    host = host.strip() or LOOPBACK  # to Tornado, an empty address means every network
    if ":" in host:  # Bokeh cannot allow such an origin
        raise InputError(f"--host takes a name or an IPv4 address without a port, not {host!r}.")
    passwords = _passwords(users) if users else None
    if url:
        _check_url(url)
    port = free_port(host, port)
    _exit_on_signals()
    tell("Starting seqlvq...")
    if not users and not _is_loopback(host):
        tell(f"Note: anyone who can reach {host} can use this server; --users asks for a login.")
    from . import app

    server = make_server(host, port, url, passwords)
    _exit_on_signals()  # again, since Panel has set a handler of its own
    server.start()
    threading.Thread(target=app.warm_up, name="warm-up", daemon=True).start()
    address = url or f"http://{_name(host)}:{port}/"
    print(f"seqlvq is at {address} (Ctrl-C stops it)", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.io_loop.start()


def make_server(
    host: str, port: int, url: str | None = None, passwords: dict[str, str] | None = None
) -> Any:
    """Panel's server, not yet started, on a new event loop of this thread."""
    import panel as pn
    from bokeh.server.auth_provider import NullAuth
    from tornado.ioloop import IOLoop

    from . import app, login
    from .session.keeper import Keeper

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    loop.set_exception_handler(log_loop_error)
    keeper = Keeper(loop, shared=bool(url) or not _is_loopback(host))
    prefix = urlsplit(url).path.rstrip("/") if url else ""
    logins = login.Logins(passwords, port, f"{prefix}/", keeper.log_out) if passwords else None
    identify = logins.identify if logins else app.anyone
    return pn.serve(
        lambda: app.create_app(keeper, identify),  # Panel calls only a plain function anew
        title="seqlvq",
        loop=IOLoop.current(),
        address=host,
        port=port,
        websocket_origin=origins(host, port, url),
        prefix=prefix,
        root_path=f"{prefix}/",
        use_xheaders=bool(url),
        auth_provider=logins or NullAuth(),
        location=False,  # `Browser` keeps the address; Panel's fails on a second "?" in it
        liveness=True,
        start=False,
        show=False,
        verbose=False,
        check_unused_sessions_milliseconds=500,
        session_token_expiration=CONNECTING_SECONDS,
        unused_session_lifetime_milliseconds=CONNECTING_SECONDS * 1000,
    )


def free_port(host: str, wanted: int | None) -> int:
    """The wanted port if it is free (any free one for 0), or else the first free one of `PORTS`."""
    from tornado.netutil import bind_sockets

    for port in PORTS if wanted is None else [wanted]:
        try:
            sockets = bind_sockets(port, host)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        else:
            port = sockets[0].getsockname()[1]
            for bound in sockets:
                bound.close()
            return port
    raise InputError(f"Port {port} is in use. Choose another with --port.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == LOOPBACK


def origins(host: str, port: int, url: str | None) -> list[str]:
    """The addresses from which a page may connect. Other web sites' pages may not."""
    names = [LOOPBACK, "127.0.0.1", _name(host)]
    own = [f"{name}:{port}" for name in dict.fromkeys(names)]
    return [*own, _origin(url)] if url else own


def _name(host: str) -> str:
    return (socket.gethostname() if host == "0.0.0.0" else host).lower()


def _check_url(url: str) -> None:
    with suppress(ValueError):  # as for a port that is no number
        parts = urlsplit(url)
        has_name = parts.hostname and ":" not in parts.hostname
        if parts.scheme in ("http", "https") and has_name and parts.port != 0:
            return
    raise InputError(f"--url must look like https://example.org/seqlvq/, not {url!r:.80}.")


def _origin(url: str) -> str:
    parts = urlsplit(url)
    # A browser leaves the scheme's own port out of the origin, which Bokeh reads as 80.
    usual = parts.port is None or (parts.scheme, parts.port) == ("https", 443)
    return f"{parts.hostname}:{80 if usual else parts.port}"


def _passwords(path: Path) -> dict[str, str]:
    try:
        passwords = json.loads(path.read_bytes())
    except ValueError:
        passwords = None
    values = passwords.values() if isinstance(passwords, dict) else []
    if not values or not all(value and isinstance(value, str) for value in values):
        raise InputError(f'{path} must hold JSON such as {{"name": "password"}}.')
    return {name.strip(): password for name, password in passwords.items()}


def _exit_on_signals() -> None:
    # A normal exit would wait for each tab's epoch, and the server holds nothing to save.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))


def log_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A tab may close while a frame is on its way. Panel leaves that exception unhandled."""
    from tornado.websocket import WebSocketClosedError

    if not isinstance(context.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(context)
