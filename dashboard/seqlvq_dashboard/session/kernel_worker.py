"""Works out, one at a time in the background, the kernels that the open views ask for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from .jobs import Jobs
from .kernel_bench import Fits, Outcome
from .kernel_choice import ALIGNMENT, NAMES
from .state import State
from .store import Store, describe

if TYPE_CHECKING:
    from seqlvq import Snapshot

TITLE = "Fitting kernels"


def key_of(state: State, name: str) -> Any:
    """All that the measures of `name` depend on, beside the data."""
    if name != ALIGNMENT:
        return state.kernel.only(name)
    model = _aligning(state).model
    return model.dissimilarity, model.saturation


def _aligning(state: State) -> Snapshot:
    """Beside a run on a kernel, there is one that aligns with the starting costs."""
    return state.history.frames[0][-1] if state.recipe.driver else state.snapshot


def outcome_of(state: State, name: str) -> Outcome | None:
    """The latest outcome on this run's data; it may be for earlier settings."""
    return next((o for o in state.kernels if o.name == name and o.bench is state.bench), None)


def is_current(state: State, name: str) -> bool:
    outcome = outcome_of(state, name)
    return outcome is not None and outcome.key == key_of(state, name)


def missing(state: State) -> list[str]:
    """What the open views still wait for, the most urgent first."""
    if not state.history:
        return []
    names = [state.kernel.name] if state.kernel.name != ALIGNMENT else []
    if state.tab == "Kernels" and state.enlarged in (None, "tabs"):
        # A playing run always has newer costs, which must not keep the kernels waiting.
        names += (*NAMES[1:], ALIGNMENT) if outcome_of(state, ALIGNMENT) else NAMES
    return [name for name in dict.fromkeys(names) if not is_current(state, name)]


class KernelWorker:
    """Work that is no longer wanted is cancelled, but a moving slider lets each piece finish."""

    def __init__(self, store: Store, jobs: Jobs) -> None:
        self._store, self._jobs = store, jobs
        self._doing: tuple[str, Any] | None = None
        self._fits: Fits | None = None

    async def run(self) -> None:
        changed = self._store.watch()
        while True:
            try:
                self._update(self._store.state)
            except Exception as error:
                self._store.fail(error)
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
            self._jobs.cancel(TITLE)
        if names:
            self._doing = names[0], _job(state, names[0])
            self._jobs.start(self._measure(state, names[0]), TITLE)

    async def _measure(self, state: State, name: str) -> None:
        bench, key = state.bench, key_of(state, name)
        if not self._fits or self._fits.bench is not bench:
            self._fits = Fits(bench)
        snapshot = _aligning(state) if name == ALIGNMENT else None
        if snapshot:
            measure = partial(bench.measure_alignment, *key)
        else:
            measure = partial(self._fits.measure, key)
        try:
            outcome = Outcome(name, bench, key, await self._jobs.run(measure), snapshot=snapshot)
        except Exception as error:
            outcome = Outcome(name, bench, key, None, describe(error))
        self._doing = None
        kept = (o for o in self._store.state.kernels if o.bench is bench and o.name != name)
        self._store.set(kernels=(*kept, outcome))


def _job(state: State, name: str) -> Any:
    """What has to stay the same for work under way to be worth finishing."""
    choice = state.kernel.only(name)
    quick = choice.options.sampler != "exact"
    return state.bench, choice.with_options(trust=None) if quick else choice
