"""Works out, one at a time in the background, the kernels that the open views ask for."""

from __future__ import annotations

import asyncio
import threading
from dataclasses import replace
from typing import Any

from seqlvq import kernels

from .kernel_bench import Outcome
from .kernel_choice import ALIGNMENT, KernelChoice
from .session import Progress, Session
from .state import State, describe

TITLE = "Fitting kernels"
NAMES = (ALIGNMENT, *kernels.KERNELS)


def key_of(state: State, name: str) -> Any:
    """All that the measures of `name` depend on, beside the data."""
    return state.snapshot.model.metric if name == ALIGNMENT else state.kernel.only(name)


def outcome_of(state: State, name: str) -> Outcome | None:
    """The latest outcome on this run's data; it may be for earlier settings."""
    outcome = state.kernels.get(name)
    return outcome if outcome and outcome.bench is state.history.bench else None


def is_current(state: State, name: str) -> bool:
    outcome, key = outcome_of(state, name), key_of(state, name)
    return outcome is not None and (outcome.key is key if name == ALIGNMENT else outcome.key == key)


def missing(state: State) -> list[str]:
    """What the open views still wait for, the most urgent first."""
    if not state.history:
        return []
    names = [state.kernel.name] if state.kernel.name != ALIGNMENT else []
    if state.tab == "Kernels" and state.enlarged in (None, "tabs"):
        # A playing run always has newer costs, which must not keep the kernels waiting.
        names += (*kernels.KERNELS, ALIGNMENT) if outcome_of(state, ALIGNMENT) else NAMES
    return [name for name in dict.fromkeys(names) if not is_current(state, name)]


class KernelWorker:
    """Work that is no longer wanted is cancelled, but a moving slider lets each piece finish."""

    def __init__(self, session: Session) -> None:
        self._session, self._store = session, session.store
        self._doing: tuple[str, Any] | None = None
        self._task = asyncio.ensure_future(self._watch())

    def close(self) -> None:
        self._task.cancel()

    async def _watch(self) -> None:
        changed = self._store.watch()
        while True:
            self._update(self._store.state)
            await changed.wait()
            changed.clear()

    def _update(self, state: State) -> None:
        names = [] if state.kernels_paused else missing(state)
        if self._doing:
            name, job = self._doing
            overtaken = state.kernel.name not in (name, ALIGNMENT) and state.kernel.name in names
            if name in names and not overtaken and job == _job(state, name):
                return
            self._doing = None
            for activity in state.activities:
                if activity.title == TITLE:
                    activity.cancel()
        if names:
            self._start(state, names[0])

    def _start(self, state: State, name: str) -> None:
        bench, key = state.history.bench, key_of(state, name)

        def work(progress: Progress, cancel: threading.Event) -> Outcome:
            shown = -1

            def report(_: str, share: float) -> None:
                nonlocal shown
                if cancel.is_set() or int(share * 10) != shown:
                    progress(shown := int(share * 10), 10)

            try:
                with kernels.reporting(report):
                    if name == ALIGNMENT:
                        return Outcome(bench, key, bench.measure_alignment(state.snapshot.model))
                    return Outcome(bench, key, bench.measure_kernel(key))
            except Exception as error:
                return Outcome(bench, key, None, "" if cancel.is_set() else describe(error))

        def finish(outcome: Outcome) -> None:
            self._doing = None
            kept = {n: o for n, o in self._store.state.kernels.items() if o.bench is bench}
            self._store.set(kernels=kept | {name: outcome})

        self._doing = name, _job(state, name)
        self._session.background(TITLE, work, finish)


def _job(state: State, name: str) -> Any:
    """What has to stay the same for work under way to be worth finishing."""
    choice: KernelChoice = state.kernel.only(name)
    quick = choice.sampler != "exact"
    return state.history.bench, replace(choice, trust=None) if quick else choice
