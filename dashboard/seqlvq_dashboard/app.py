"""Assembles the page for one browser tab."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import panel as pn

import seqlvq

from .session.kernel_worker import KernelWorker
from .session.link import Link
from .session.painter import Painter
from .session.session import Session
from .session.state import State
from .ui.browser import Browser
from .views.frame.page import Page


def create_app(loop: asyncio.AbstractEventLoop) -> pn.viewable.Viewable:
    """The page for the URL of the current session. It fills as soon as its run is ready.

    `loop` is the server's. From Bokeh 3.10, this is called on another thread.
    """
    arguments = pn.state.session_args.items()
    link = Link.read({name: values[-1].decode(errors="replace") for name, values in arguments})
    session = Session(replace(link.state, loading=True), loop)
    store, player = session.store, session.player

    keys = {
        " ": player.toggle,
        "ArrowLeft": player.back,
        "ArrowRight": player.forward,
        "Escape": lambda: store.set(notice=None, unmet=None, enlarged=None),
    }
    browser = Browser(
        link.state.theme,
        loop,
        on_key=lambda key: session.attempt(keys[key]),
        on_rem=lambda rem: session.attempt(
            lambda: store.set(theme=replace(store.state.theme, rem=rem))
        ),
    )
    page = Page(session, browser)
    for view in (page, *page.bars):
        view.draw(store.state, view.prepare(store.state))
    painter = Painter(session, [page, *page.views], browser, pn.state.curdoc)

    def begin() -> None:
        player.start(epochs=link.epochs, changes=link.changes)
        if link.problems:
            store.set(notice="Part of the link was left out. " + " ".join(link.problems[:3]))
        session.jobs.start(KernelWorker(store, session.jobs).run())
        session.jobs.start(paint())

    async def paint() -> None:
        with suppress(TimeoutError):  # a quick run's first frame can ride along with the page
            await asyncio.wait_for(player.settled(), 0.3)
        await painter.run()

    pn.state.on_session_destroyed(lambda _: session.close())
    session.attempt(begin)
    return page.html


def warm_up() -> None:
    """Import and compile what the first page and its first epoch need."""
    train, test = State.data.split(State.settings.seed)
    run = seqlvq.Run(train, test, State.settings)
    seqlvq.explain(run.snapshot.model, train.sequences[0])
    run.step()
