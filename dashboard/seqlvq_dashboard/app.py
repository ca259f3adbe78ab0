"""Assembles the page for one browser tab."""

from dataclasses import replace

import panel as pn

import seqlvq

from .kernel_worker import KernelWorker
from .link import Link
from .painter import Painter
from .session import Session
from .state import Notice, State
from .ui.browser import Browser
from .views.page import Page


def create_app() -> pn.viewable.Viewable:
    """The page for the URL of the current session. It fills as soon as its run is ready."""
    arguments = pn.state.session_args.items()
    link = Link.read({name: values[-1].decode(errors="replace") for name, values in arguments})
    session = Session(link.state)
    store, player = session.store, session.player
    player.start(epochs=link.epochs, changes=link.changes)
    if link.problems:
        store.set(notice=Notice("Part of the link was left out. " + " ".join(link.problems[:3])))

    keys = {
        " ": player.toggle,
        "ArrowLeft": player.back,
        "ArrowRight": player.forward,
        "Escape": lambda: store.set(enlarged=None, notice=None),
    }
    browser = Browser(
        link.state.theme,
        on_key=lambda key: session.attempt(keys[key]),
        on_rem=lambda rem: store.set(theme=replace(store.state.theme, rem=rem)),
    )
    page = Page(session, browser)
    for view in (page, *page.bars):
        view.draw(store.state, view.prepare(store.state))
    store.changed.clear()  # the painter's first frame is then that of the run
    painter = Painter(store, [page, *page.views], browser, pn.state.curdoc)
    worker = KernelWorker(session)

    def close(_: object) -> None:
        worker.close()
        painter.close()
        session.close()

    pn.state.on_session_destroyed(close)
    return page.html


def warm_up() -> None:
    """Import and compile what the first page and its first epoch need."""
    state = State()
    train, test = state.data.split(state.settings.seed)
    run = seqlvq.Run(train, test, state.settings)
    seqlvq.explain(run.snapshot.model, train.sequences[0])
    run.step()
