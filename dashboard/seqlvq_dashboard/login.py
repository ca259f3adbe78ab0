"""Logging in and out. Panel's own login forgets the link, and cannot end a login that is in use."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bokeh.server.auth_provider import AuthProvider
from tornado.template import Template
from tornado.web import RequestHandler

from .session.keeper import Visitor

HOURS = 24  # that a login lasts
_PAGE = Template(Path(__file__).with_name("login.html").read_text("utf-8"))


class LogIn(RequestHandler):
    def get(self) -> None:
        self.write(_PAGE.generate(wrong=False))

    def post(self) -> None:
        logins: Logins = self.application.auth_provider  # type: ignore[attr-defined]
        name = self.get_body_argument("username", "")
        token = logins.begin(name, self.get_body_argument("password", "", strip=False))
        if token is None:  # the form posts to its own address, and so keeps the link
            self.write(_PAGE.generate(wrong=True))
            return
        secure = self.request.protocol == "https"
        options: dict[str, Any] = {"httponly": True, "samesite": "Lax", "secure": secure}
        self.set_cookie(logins.cookie, token, path=logins.path, **options)
        query = self.get_query_argument("next", "").partition("?")[2]
        self.redirect("./?" + quote(query, safe="%&=+,:") if query else "./", status=303)


class LogOut(RequestHandler):
    def get(self) -> None:
        logins: Logins = self.application.auth_provider  # type: ignore[attr-defined]
        logins.end(self.get_cookie(logins.cookie) or "")
        self.clear_cookie(logins.cookie, path=logins.path)
        self.redirect("./login")


class Logins(AuthProvider):
    """Each login is a random token in a cookie. `on_end(token)` is called when it logs out."""

    login_url, login_handler = "/login", LogIn
    logout_url, logout_handler = "/logout", LogOut

    def __init__(
        self, passwords: dict[str, str], port: int, path: str, on_end: Callable[[str], None]
    ) -> None:
        self.cookie, self.path = f"seqlvq-{port}", path  # a browser shares cookies between ports
        self._passwords, self._on_end = passwords, on_end
        self._logins: dict[str, tuple[str, float]] = {}  # each token's user and its end
        super().__init__()

    def begin(self, name: str, password: str) -> str | None:
        right = self._passwords.get(name)
        if right is None or not secrets.compare_digest(password.encode(), right.encode()):
            return None
        now, token = time.time(), secrets.token_hex(24)
        self._logins = {key: login for key, login in self._logins.items() if login[1] > now}
        self._logins[token] = name, now + HOURS * 3600
        return token

    def end(self, token: str) -> None:
        if self._logins.pop(token, None):
            self._on_end(token)

    def identify(self, cookies: dict[str, str], browser: str = "") -> Visitor | None:
        token = cookies.get(self.cookie, "")
        name, end = self._logins.get(token, ("", 0))
        return Visitor(token, name) if end > time.time() else None

    def get_user(self, handler: RequestHandler) -> str | None:
        visitor = self.identify({self.cookie: handler.get_cookie(self.cookie) or ""})
        return visitor.user if visitor else None
