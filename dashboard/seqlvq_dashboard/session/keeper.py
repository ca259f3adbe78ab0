"""Keeps each tab's session through a reload, a lost connection or a laptop's sleep."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from .kernel_worker import KernelWorker
from .memory import Budget, held_bytes
from .session import Session
from .state import State

KEPT_MINUTES = 30
PAGE_BYTES = 20 * 10**6  # of a page's charts and its connection
_LOOK = 0.25  # seconds between two looks at a page's connection


@dataclass(frozen=True)
class Visitor:
    """`token` stands for one login; without logins, it is a name that the browser made up."""

    token: str
    user: str | None = None


@dataclass(eq=False)
class Tab:
    """Only the browser tab knows its `key`."""

    key: str
    visitor: Visitor
    session: Session
    is_connected: Callable[[], bool] = lambda: False
    watch: asyncio.Task | None = None


class Keeper:
    """Only the server's loop may use it."""

    def __init__(self, loop: asyncio.AbstractEventLoop, shared: bool = False) -> None:
        self.loop, self._budget = loop, Budget(shared)
        self._tabs: dict[str, Tab] = {}

    def open(self, visitor: Visitor, state: State) -> Tab:
        account = self._budget.open(visitor.token)
        try:
            account.claim("page", PAGE_BYTES, "Close some tabs, or try again later.")
        except Exception:
            self._budget.close(account)
            raise
        session = Session(replace(state, user=visitor.user), self.loop, account)
        session.jobs.start(KernelWorker(session.store, session.jobs).run())
        tab = Tab(secrets.token_urlsafe(24), visitor, session)
        self._tabs[tab.key] = tab
        return tab

    def find(self, key: str, visitor: Visitor) -> Tab | None:
        """The visitor's tab of that key. If it is still in use, it was duplicated: a copy."""
        tab = self._tabs.get(key)
        if tab is None or tab.visitor.user != visitor.user:
            return None
        if tab.is_connected():
            copy = self.open(visitor, replace(tab.session.store.state, activities=()))
            copy.session.player.cancel()
            return copy
        tab.visitor = visitor
        tab.session.sleep()  # in case the old page went only a moment ago
        return tab if self._budget.withdraw(tab.session.jobs.account) else None

    def attend(self, tab: Tab, is_connected: Callable[[], bool], end: Callable[[], None]) -> None:
        """Let the tab work while a page `is_connected`. `end` is called when the page is done."""
        if tab.watch:
            tab.watch.cancel()
        tab.is_connected, tab.watch = is_connected, asyncio.ensure_future(self._watch(tab, end))
        tab.session.wake()

    def log_out(self, token: str) -> None:
        for tab in [tab for tab in self._tabs.values() if tab.visitor.token == token]:
            self.close(tab)

    def close(self, tab: Tab) -> None:
        self._tabs.pop(tab.key, None)
        self._budget.close(tab.session.jobs.account)
        tab.session.close()
        if tab.watch:
            tab.watch.cancel()

    async def _watch(self, tab: Tab, end: Callable[[], None]) -> None:
        session, account = tab.session, tab.session.jobs.account
        try:
            while True:
                account.claims["state"] = held_bytes(session.store.state)
                if not tab.is_connected():
                    break
                await asyncio.sleep(_LOOK)
        finally:
            end()
        del end  # nothing may keep the page alive
        tab.is_connected = lambda: False
        session.sleep()
        self._budget.offer(account, lambda: self.loop.call_soon_threadsafe(self.close, tab))
        await asyncio.sleep(KEPT_MINUTES * 60)
        self.close(tab)
