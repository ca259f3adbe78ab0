"""One page in one browser tab: it finds the tab's session, and shows it."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import panel as pn
from panel.io.state import set_curdoc

import seqlvq

from .session.keeper import KEPT_MINUTES, Keeper, Tab, Visitor
from .session.link import Link
from .session.painter import Painter, on_document
from .session.session import Session
from .session.state import State
from .ui.browser import Browser, Greeting
from .ui.html import Html, Node, el
from .views.frame.page import Page

Identify = Callable[[dict[str, str], str], Visitor | None]
"""Who has these cookies and this name for their browser; None if they have to log in."""


def anyone(cookies: dict[str, str], browser: str) -> Visitor:
    return Visitor(browser)


def create_app(keeper: Keeper, identify: Identify = anyone) -> pn.viewable.Viewable:
    """The page for the current request. From Bokeh 3.10, this is called off the server's loop."""
    return Visit(keeper, identify).root


class Visit:
    """The page starts empty, as only the browser knows whether its tab has a session already."""

    def __init__(self, keeper: Keeper, identify: Identify) -> None:
        arguments = pn.state.session_args.items()
        self._link = Link.read({k: values[-1].decode(errors="replace") for k, values in arguments})
        self._keeper, self._identify = keeper, identify
        self._document, self._cookies = pn.state.curdoc, dict(pn.state.cookies)
        self._document.config.update(reconnect_session=False, notify_connection_status=False)
        self._session: Session | None = None
        self._greeting: asyncio.Task | None = None
        self._size = State.theme.rem, State.theme.narrow
        self._loaded = asyncio.Event()  # Panel loses a change that is sent before then
        call = keeper.loop.call_soon_threadsafe
        self._document.on_event("document_ready", lambda _: call(self._loaded.set))
        self._browser = Browser(self._link.state.theme, call, self)
        # It also declares `Html` to the browser, which learns of no new kind of model later.
        self._note = Html(lambda *_, **__: None)
        self._say(el("span.spinner"), "Preparing…")
        self.root = pn.Column(self._browser, self._note, margin=0)

    def greeted(self, greeting: Greeting) -> None:
        self._greeting = self._greeting or asyncio.ensure_future(self._show(greeting))

    def pressed(self, key: str) -> None:
        if (session := self._session) and not session.store.state.files.dialog:
            store, player = session.store, session.player
            actions: dict[str, Callable[[], object]] = {
                " ": player.toggle,
                "ArrowLeft": player.back,
                "ArrowRight": player.forward,
                "Undo": player.undo,
                "Redo": player.redo,
                "Escape": store.escape,
            }
            if key in actions:
                session.attempt(actions[key], control=key)

    def resized(self, rem: int, narrow: bool) -> None:
        self._size = rem, narrow
        if session := self._session:
            session.store.set(theme=replace(session.store.state.theme, rem=rem, narrow=narrow))

    async def _show(self, greeting: Greeting) -> None:
        await self._loaded.wait()
        if (visitor := self._identify(self._cookies, greeting.browser)) is None:
            return self._end()
        try:
            tab = self._tab(greeting, visitor)
        except seqlvq.InputError as error:
            return await on_document(self._document, partial(self._say, str(error)))
        self._session = session = tab.session
        self.resized(*self._size)
        with set_curdoc(self._document):
            page = Page(session)

        def attach() -> None:
            self.root[1] = page.html
            self._browser.key = tab.key

        painter = Painter(session, [page, *page.bars], page.plots, self._browser, self._document)
        painting = session.jobs.start(painter.run(attach))

        def leave() -> None:
            painting.cancel()
            self._session = None
            if session.closed:
                self._end()

        return self._keeper.attend(tab, self._is_connected, leave)

    def _tab(self, greeting: Greeting, visitor: Visitor) -> Tab:
        """The kept one, or a new one. Another address than the tab had is a link to follow."""
        kept = self._keeper.find(greeting.key, visitor)
        tab = kept or self._keeper.open(visitor, State())
        if not (kept and greeting.same_address):
            self._link.follow(tab.session.player)
        if greeting.had_work and not kept:
            tab.session.store.set(
                remark="This tab's files, pins and sweeps are gone: the server was restarted, "
                f"needed the memory, or had waited for {KEPT_MINUTES} minutes. "
                "This run is made from the address."
            )
        return tab

    def _say(self, *nodes: Node) -> None:
        self._note.show(el("div.page", el("p.hint", *nodes, role="status")))

    def _is_connected(self) -> bool:
        context = self._document.session_context
        return bool(context and context.session and context.session.connection_count)

    def _end(self) -> None:
        if self._is_connected():
            self._document.add_next_tick_callback(lambda: self._browser.param.update(ended=True))


def warm_up() -> None:
    """Import and compile what the first page and its first epoch need."""
    train, test = State.data.split(State.settings.seed)
    run = seqlvq.Run(train, test, State.settings)
    seqlvq.explain(run.snapshot.model, train.sequences[0])
    run.step()
