"""All that one browser tab shows, as one immutable value."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from seqlvq import LIVE, Dataset, Settings

from ..ui.theme import Theme
from .data_choice import DataChoice
from .files_state import Files
from .kernel_bench import Bench, Outcome
from .kernel_choice import KernelChoice
from .recipe import Recipe, Request
from .tuning_state import TuningState

if TYPE_CHECKING:  # these bring in numba, which the empty page does not wait for
    from seqlvq import History, Snapshot, Stability
    from seqlvq.data import Symbols

SPEEDS = {"1": 1.0, "4": 0.25, "10": 0.1, "top": 0.0}
"""Epochs a second, and the seconds that each then lasts."""

_ALWAYS_KEPT = "seed", "start_costs", "landmarks"

TABS = (
    *("Alignment", "Update", "Cost", "Sequences", "Prototypes", "Mistakes"),
    *("Blend", "Kernels", "Tuning"),
)
RUN_WORK = LOADING, TRAINING, DRAWING = "Loading", "Training", "Drawing"
"""The titles of the activities that the views wait for."""


@dataclass(frozen=True)
class Selection:
    """A row of "train" or "test", or a typed sequence. `partner` is a second training row."""

    part: str = "train"
    row: int = 0
    partner: int | None = None
    typed: str | None = None


@dataclass(frozen=True)
class Activity:
    """Slow work in the background."""

    title: str
    share: float | None = None  # how much is done
    count: str = ""  # the same in words, if it can be counted
    left: int | None = None  # seconds


@dataclass(frozen=True, eq=False)
class Version:
    """A run as it was shown."""

    recipe: Recipe
    bench: Bench
    history: History
    snapshot: Snapshot

    def __str__(self) -> str:
        return f"{self.recipe.data.title}, epoch {self.history.last.epoch}"


@dataclass(frozen=True, eq=False)
class StabilityCheck:
    recipe: Recipe
    settings: Settings
    found: Stability


@dataclass(frozen=True)
class State:
    # What the controls ask for; `recipe` made the current run.
    data: DataChoice = DataChoice.built_in("replacement")
    settings: Settings = Settings()
    speed: str = "4"
    stop_every: int | None = None

    # These are None until the first run is ready, and no view of a run is drawn before then.
    recipe: Recipe = None  # type: ignore[assignment]
    bench: Bench = None  # type: ignore[assignment]
    history: History = None  # type: ignore[assignment]
    snapshot: Snapshot = None  # type: ignore[assignment]
    playing: bool = False
    loading: bool = False
    goal: Request | None = None  # the epoch and the changes that a link still asks for
    undo: tuple[Version, ...] = ()  # the latest last
    redo: tuple[Version, ...] = ()
    uploads: tuple[DataChoice, ...] = ()
    notice: str | None = None  # what went wrong
    remark: str | None = None  # what was done unasked
    unmet: Request | None = None  # a run that waits for the chromosomes to be downloaded
    activities: tuple[Activity, ...] = ()

    selection: Selection = Selection()
    cell: tuple[int, int] | str | None = None  # of the scoring matrix, or one of AFFINE_COSTS
    cost_class: Any = None  # whose matrix is shown; None is the mean of all
    confusion: tuple[int, int] | None = None  # (true, predicted) class positions

    tab: str = "Alignment"
    part: str = "test"
    cost_mode: str = "costs"
    matrix_mode: str = "distances"
    symbol_order: tuple[str, ...] = ()  # of the scoring matrix; empty is the alphabet's
    stability: StabilityCheck | None = None
    landmark: int | None = None  # whose alignment is shown; None is the partner or the heaviest
    starting_costs: bool = False
    cloud_beta: float | None = None
    update_stage: int | None = None

    kernel: KernelChoice = KernelChoice()
    kernels: tuple[Outcome, ...] = ()  # the latest of each
    kernels_paused: bool = False
    kernels_part: str = "compare"

    lesson: tuple[str, int] | None = None  # its name, and the step
    before_lesson: State | None = None
    tuning: TuningState = TuningState()
    files: Files = Files()

    user: str | None = None  # who is logged in
    theme: Theme = Theme()
    sidebar: bool = True
    enlarged: str | None = None

    @property
    def train(self) -> Dataset:
        return self.bench.train

    @property
    def shown_settings(self) -> Settings:
        """The recipe's settings, with the changes made up to the epoch that is shown."""
        live = self.snapshot.settings
        return self.recipe.settings.replace(**{name: getattr(live, name) for name in LIVE})

    @property
    def has_own_work(self) -> bool:
        """Whether there is anything that the page's address could not bring back."""
        tuning, matrix = self.tuning, self.settings.start_costs
        results = tuning.pins or tuning.kept
        working = any(activity.count for activity in self.activities)
        return bool(self.uploads or matrix is not None or results or working)

    def switched_to(self, data: DataChoice) -> Recipe:
        """A run on other data. Settings that suited a built-in set do not pass to own data."""
        own = (self.before_lesson or State()) if self.lesson else self
        settings = own.settings
        if data.own is not None and own.data.own is None:
            settings = Settings(**{name: getattr(settings, name) for name in _ALWAYS_KEPT})
        return Recipe(replace(data, test_size=own.data.test_size), settings, own.kernel.driver)

    def rows(self, part: str) -> tuple[str, Dataset, np.ndarray]:
        """The part's name, data and predicted class positions; "train" if there is no test set."""
        if part == "test" and self.bench.test and self.snapshot.test:
            return part, self.bench.test, self.snapshot.test.predicted
        return "train", self.train, self.snapshot.train.predicted

    def selects_training(self) -> bool:
        return self.selection.typed is None and self.rows(self.selection.part)[0] == "train"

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
