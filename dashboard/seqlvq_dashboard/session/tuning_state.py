"""What the Tuning tab remembers: pinned runs, its forms, and the last results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import param

from seqlvq import COST_SETTINGS, InputError, Settings, limits
from seqlvq.layout import written as written

from .recipe import Recipe

if TYPE_CHECKING:
    from seqlvq import Candidate, Evaluation, History

MOST_PINS = 8
MOST_VALUES = 12  # of one setting, as more could not be told apart in the plot
_BESIDE_NONE = {"beta": (2, 8), "landmarks": (25, 100), "prototype_prior": (0.1, 10)}


@dataclass(frozen=True, eq=False)
class Pin:
    """A run, up to the epoch that was shown."""

    number: int
    history: History
    recipe: Recipe


@dataclass(frozen=True)
class Axis:
    """One setting of a sweep, and its values as they were typed."""

    name: str
    text: str

    @classmethod
    def suggested(cls, name: str) -> Axis:
        setting = Settings.declared(name)
        if isinstance(setting, param.Selector):
            values = setting.objects
        elif isinstance(setting, param.Boolean):
            values = ["false", "true"]
        elif setting.default is None:
            values = ["none", *_BESIDE_NONE[name]]
        elif isinstance(setting, param.Integer):
            values = [1, 2, 3]
        else:
            scaled = (min(setting.default * factor, setting.bounds[1]) for factor in (0.2, 1, 4))
            values = [f"{value:g}" for value in dict.fromkeys(scaled)]
        return cls(name, ", ".join(map(str, values)))

    @property
    def values(self) -> list[Any]:
        texts = self.text.replace(",", " ").split()
        if not texts:
            raise InputError(
                f"Give values for {self.name}, such as {self.suggested(self.name).text}."
            )
        limits.check(len(texts), MOST_VALUES, f"values of {self.name}", "Leave some out.")
        return list(dict.fromkeys(Settings.parse(self.name, text) for text in texts))


@dataclass(frozen=True, eq=False)
class SweepResult:
    recipe: Recipe
    axes: tuple[Axis, ...]
    epochs: int
    candidates: tuple[Candidate, ...]  # best first

    @property
    def grid(self) -> dict[str, list[Any]]:
        return {axis.name: axis.values for axis in self.axes}


@dataclass(frozen=True, eq=False)
class FoldsResult:
    recipe: Recipe
    description: str
    scores: tuple[tuple[str, Evaluation], ...]


@dataclass(frozen=True)
class Tuning:
    mode: str = "pins"
    pins: tuple[Pin, ...] = ()
    compared: Pin | None = None  # whose costs are set against those of the run shown

    first: Axis = Axis.suggested("cost_rate")
    second: Axis | None = None
    seeds: int = 3
    epochs: int = 10
    sweep: SweepResult | None = None

    scheme: str = "folds"
    splits: int = 5
    folds: FoldsResult | None = None

    def axes(self, recipe: Recipe) -> tuple[Axis, Axis | None]:
        """`first` and `second`, as far as they suit a run."""
        names = sweepable(recipe)
        first = self.first if self.first.name in names else Axis.suggested("locality")
        return first, self.second if self.second and self.second.name in names else None


def sweepable(recipe: Recipe) -> list[str]:
    """The settings that have an effect on a run, and can be given values to try."""
    idle = COST_SETTINGS if recipe.driver else ()
    return [name for name in Settings.names() if name not in ("seed", "start_costs", *idle)]


def differing(all_settings: list[Settings]) -> list[str]:
    """The names of the settings in which some of these differ."""
    first = all_settings[0].values()
    return [name for name in first if any(getattr(s, name) != first[name] for s in all_settings)]
