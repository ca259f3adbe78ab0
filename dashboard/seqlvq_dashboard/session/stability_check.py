"""Judging which costs of a run to believe, in the background."""

from __future__ import annotations

from typing import TYPE_CHECKING

import seqlvq

from .state import StabilityCheck

if TYPE_CHECKING:
    from .jobs import Jobs
    from .store import Store

TITLE = "Refitting the costs"
EPOCHS = 10


def check_stability(store: Store, jobs: Jobs) -> None:
    """Refit on the training rows alone, with the settings of the epoch shown."""

    async def check() -> None:
        state, job = store.state, jobs.current
        settings = state.snapshot.settings
        found = await jobs.run(
            seqlvq.stability,
            state.train,
            settings,
            EPOCHS,
            progress=job.count,
            cancel=job.cancelled,
        )
        store.set(stability=StabilityCheck(state.recipe, settings, found))

    jobs.start(check(), TITLE)
