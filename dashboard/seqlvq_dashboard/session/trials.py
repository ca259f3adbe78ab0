"""Comparing, searching and sweeping in the background, all on the training rows alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import seqlvq
from seqlvq import Settings

from .recipe import Request
from .tuning_state import COMPARE, FIND, SWEEP, Kept

if TYPE_CHECKING:
    from .session import Session
    from .state import State

TITLES = {COMPARE: "Comparing", FIND: "Finding good settings", SWEEP: "Sweeping"}


def start(session: Session, kind: str) -> None:
    """Score the settings that were chosen last, even if their run is still loading."""
    store, jobs = session.store, session.jobs

    async def work() -> None:
        state = await session.player.settled()
        result = await jobs.run(
            _engine_call(state, kind),
            settings=state.settings,
            epochs=state.tuning.epochs,
            kernel=state.snapshot.model.kernel,
            progress=jobs.current.count,
            cancel=jobs.current.cancelled,
        )
        store.set(tuning=store.state.tuning.with_result(kind, state.recipe, result))

    jobs.start(work(), TITLES[kind])


def _engine_call(state: State, kind: str) -> Callable[..., Any]:
    form, train = state.tuning, state.train
    if kind == COMPARE:
        return partial(seqlvq.compare, train, folds=form.folds, repeats=form.repeats)
    if kind == FIND:
        return partial(seqlvq.tune, train, seconds=form.seconds)
    axes = form.axes(state.settings, bool(state.recipe.driver))
    grid = {axis.name: axis.values for axis in axes if axis}
    return partial(seqlvq.sweep, train, grid, seeds=form.seeds)


def is_running(state: State, kind: str) -> bool:
    return any(activity.title == TITLES[kind] for activity in state.activities)


def use(session: Session, kept: Kept, settings: Settings, on_kernel: bool = True) -> None:
    """Train with `settings` on all training rows of a result's data, for its epochs."""
    driver = kept.recipe.driver if on_kernel else None
    recipe = replace(kept.recipe, settings=settings, driver=driver)
    session.player.fulfil(Request(recipe, kept.result.basis.epochs))


def differences(state: State, kept: Kept) -> list[str]:
    """How the page's data, settings and epochs differ from a result's.

    Taking a result's advice, by loading a candidate or what a search found, does not outdate it.
    """
    result, settings = kept.result, state.settings
    varied = result[0].values if kept.kind == SWEEP else ()
    if kept.kind == FIND and is_in_use(state, kept, result.settings):
        varied = result.changes
    before = {name: getattr(result.basis.settings, name) for name in varied}
    return result.basis.differences(_basis(state, settings.replace(**before)))


def is_in_use(state: State, kept: Kept, settings: Settings) -> bool:
    """Whether the page runs these settings on a result's data and kernel."""
    now, then = _basis(state, state.settings), kept.result.basis
    same_ground = (now.identity, now.kernel) == (then.identity, then.kernel)
    return same_ground and _basis(state, settings) == now


def _basis(state: State, settings: Settings) -> seqlvq.Basis:
    kernel = state.snapshot.model.kernel
    return seqlvq.Basis.of(state.train, settings, state.tuning.epochs, kernel)
