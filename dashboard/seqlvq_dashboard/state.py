"""All that one browser tab shows, as one immutable value, and the store that holds the latest."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from seqlvq import Dataset, InputError, Settings

from .data_choice import DataChoice
from .files import Files
from .kernel_bench import Bench, Outcome
from .kernel_choice import KernelChoice
from .tuning import Tuning
from .ui.theme import Theme

if TYPE_CHECKING:  # these bring in numba, which the empty page does not wait for
    from seqlvq import Change, Run, Snapshot
    from seqlvq.data import Symbols

SPEEDS = {"1": 1.0, "4": 0.25, "10": 0.1, "top": 0.0}
"""Epochs a second, and the seconds that each then lasts."""


@dataclass(frozen=True, eq=False)
class History:
    """A run's past at one moment. It stays as it is while the run goes on."""

    run: Run
    data: DataChoice
    snapshots: dict[int, Snapshot]  # by epoch; a long history is thinned
    curves: dict[str, np.ndarray]
    changes: tuple[Change, ...]
    bench: Bench  # where kernels are fitted on this run's data
    driver: KernelChoice | None  # the kernel that LVQ runs on; None for alignment

    @classmethod
    def of(
        cls,
        run: Run,
        data: DataChoice,
        bench: Bench | None = None,
        driver: KernelChoice | None = None,
    ) -> History:
        snapshots = {epoch: frame[0] for epoch, frame in run.frames.items()}
        bench = bench or Bench(run.trainer.train, run.trainer.test, bool(run.start_settings.beta))
        return cls(run, data, snapshots, run.curves, run.changes, bench, driver)

    def renewed(self) -> History:
        """The same run's past as it is now."""
        return History.of(self.run, self.data, self.bench, self.driver)

    @property
    def last(self) -> int:
        return max(self.snapshots)

    def at(self, epoch: int) -> Snapshot:
        return self.snapshots[max(kept for kept in self.snapshots if kept <= max(epoch, 0))]


@dataclass(frozen=True)
class Selection:
    """A row of "train" or "test", or a typed sequence. `partner` is a second training row."""

    part: str = "train"
    row: int = 0
    partner: int | None = None
    typed: str | None = None


@dataclass(frozen=True, eq=False)
class Notice:
    """A message above the plots, with a button for each of its `actions`."""

    text: str
    error: bool = True
    actions: dict[str, Callable[[], object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Activity:
    """Slow work in the background."""

    title: str
    done: int
    total: int
    cancel: Callable[[], object]


@dataclass(frozen=True)
class State:
    # What the controls ask for; `history.data` and `run.start_settings` made the current run.
    data: DataChoice = field(default_factory=lambda: DataChoice.built_in("replacement"))
    settings: Settings = field(default_factory=Settings)
    speed: str = "4"
    stop_every: int | None = None

    # Both are None until the first run is ready, and no view of a run is drawn before then.
    history: History = None  # type: ignore[assignment]
    snapshot: Snapshot = None  # type: ignore[assignment]
    playing: bool = False
    loading: bool = False
    notice: Notice | None = None
    activities: tuple[Activity, ...] = ()

    selection: Selection = Selection()
    cell: tuple[int, int] | None = None  # of the scoring matrix
    cost_class: Any = None  # whose matrix is shown; None is the mean of all
    confusion: tuple[int, int] | None = None  # (true, predicted) class positions

    tab: str = "Alignment"
    part: str = "test"
    cost_mode: str = "costs"
    matrix_mode: str = "distances"
    table_of: int = 0  # the alignment whose table is shown
    starting_costs: bool = False
    cloud_beta: float | None = None
    update_stage: int | None = None

    kernel: KernelChoice = KernelChoice()
    kernels: dict[str, Outcome] = field(default_factory=dict)  # the latest, by name
    kernels_paused: bool = False
    kernels_part: str = "compare"

    lesson: tuple[str, int] | None = None  # its name, and the step
    tuning: Tuning = field(default_factory=Tuning)
    files: Files = field(default_factory=Files)

    theme: Theme = Theme()
    sidebar: bool = True
    enlarged: str | None = None

    @property
    def run(self) -> Run:
        return self.history and self.history.run  # type: ignore[return-value]

    @property
    def train(self) -> Dataset:
        return self.run.trainer.train

    def rows(self, part: str) -> tuple[str, Dataset, np.ndarray]:
        """The part's name, data and predicted class positions; "train" if there is no test set."""
        if part == "test" and self.run.trainer.test and self.snapshot.test:
            return part, self.run.trainer.test, self.snapshot.test.predicted
        return "train", self.train, self.snapshot.train.predicted

    def selected(self) -> tuple[Symbols, Any]:
        """The selected sequence and its label, which is None for a typed one."""
        selection = self.selection
        if selection.typed is None:
            data = self.rows(selection.part)[1]
            return data.sequences[selection.row], data.labels[selection.row]
        if isinstance(self.train.sequences[0], str):
            spaced = " " in self.train.alphabet
            return (selection.typed if spaced else "".join(selection.typed.split())), None
        return selection.typed.split(), None


class Store:
    """Holds the current `State`. Only the server's event loop may change it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.changed = asyncio.Event()
        self.changed.set()
        self.drawn = asyncio.Event()  # set while the painter waits for a new state
        self._watchers = [self.changed]

    def watch(self) -> asyncio.Event:
        """A new event that every change sets."""
        self._watchers.append(asyncio.Event())
        return self._watchers[-1]

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self.drawn.clear()
        for event in self._watchers:
            event.set()

    async def take(self) -> State:
        """The state once it has changed, skipping any that came and went."""
        if not self.changed.is_set():
            self.drawn.set()
        await self.changed.wait()
        self.changed.clear()
        return self.state

    def select(self, selection: Selection) -> None:
        """Select a sequence, and show a tab that explains it."""
        state = self.state
        tab = state.tab if state.tab == "Update" and selection.part == "train" else "Alignment"
        if state.tab == "Kernels" and (state.kernels_part == "states" or state.enlarged == "tabs"):
            tab = state.tab
        table_of = 0 if selection.partner is None else 2
        self.set(selection=selection, table_of=table_of)
        self.show_tab(tab)

    def show_tab(self, tab: str) -> None:
        self.set(tab=tab, enlarged="tabs" if self.state.enlarged == "tabs" else None)

    def fail(self, error: Exception) -> None:
        self.set(notice=Notice(describe(error)))


def describe(error: Exception) -> str:
    """One line for the page. A fault of our own goes to the server's log, with its traceback."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger(__package__).error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
