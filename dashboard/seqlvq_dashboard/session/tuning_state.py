"""What the Tuning tab remembers: pinned runs, its forms, and its results."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import param

from seqlvq import InputError, Settings, limits

from .recipe import Recipe

if TYPE_CHECKING:
    from seqlvq import History

COMPARE, FIND, SWEEP, PINS = "compare", "find", "sweep", "pins"
MOST_PINS = 8
MOST_KEPT = 20  # results of one kind
MOST_VALUES = 12  # of one setting, as more could not be told apart in the plot
_BESIDE_NONE = {"beta": (2, 8), "landmarks": (25, 100), "prototype_prior": (0.1, 10)}
_FIRST_CHOICES = "cost_rate", "hebbian_rate", "locality"


@dataclass(frozen=True, eq=False)
class Pin:
    """A run, up to the epoch that was shown."""

    number: int
    history: History
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Kept:
    """A result of the engine, and the recipe by which its settings can be put to use."""

    kind: str  # COMPARE, FIND or SWEEP
    number: int  # among those of its kind
    recipe: Recipe
    result: Any  # a Comparison, Tuning or Ranking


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


@dataclass(frozen=True)
class TuningState:
    mode: str = COMPARE
    pins: tuple[Pin, ...] = ()
    compared: Pin | None = None  # whose costs are set against those of the run shown
    kept: tuple[Kept, ...] = ()  # the latest last
    chosen: Kept | None = None  # shown in place of the latest of its kind

    epochs: int = 10
    folds: int = 5
    repeats: int = 3
    seconds: int = 45
    seeds: int = 3
    first: Axis = Axis.suggested("cost_rate")
    second: Axis | None = None

    def of_kind(self, kind: str) -> list[Kept]:
        return [one for one in self.kept if one.kind == kind]

    def shown(self, kind: str) -> Kept | None:
        own = self.of_kind(kind)
        return self.chosen if self.chosen in own else next(reversed(own), None)

    def with_result(self, kind: str, recipe: Recipe, result: Any) -> TuningState:
        own = self.of_kind(kind)
        new = Kept(kind, own[-1].number + 1 if own else 1, recipe, result)
        kept = (one for one in self.kept if one not in own[: 1 - MOST_KEPT])
        return replace(self, kept=(*kept, new), chosen=None)

    def axes(self, settings: Settings, on_kernel: bool) -> tuple[Axis, Axis | None]:
        """`first` and `second`, as far as they have an effect on a run."""
        names, first, second = sweepable(settings, on_kernel), self.first, self.second
        if first.name not in names:
            first = Axis.suggested(next(name for name in _FIRST_CHOICES if name in names))
        beside = sweepable(settings, on_kernel, first)
        return first, second if second and second.name in beside else None


def sweepable(settings: Settings, on_kernel: bool, first: Axis | None = None) -> list[str]:
    """The settings that have an effect on a run, or on one that the `first` axis makes of it."""
    runs, left_out = [settings], {"seed", "start_costs"}
    if first:
        left_out.add(first.name)
        with suppress(InputError):  # the sweep itself will name a bad value
            runs = [settings.replace(**{first.name: value}) for value in first.values]
    left_out |= set.intersection(*(run.unused(on_kernel) for run in runs))
    return [name for name in Settings.names() if name not in left_out]
