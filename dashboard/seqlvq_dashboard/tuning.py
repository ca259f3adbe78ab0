"""What the Tuning tab remembers: pinned runs, its forms, and the last results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import param

from seqlvq import InputError, Settings, limits

from .data_choice import DataChoice

if TYPE_CHECKING:
    from seqlvq import Candidate, Evaluation, Run

MOST_PINS = 8
MOST_VALUES = 12  # of one setting, as more could not be told apart in the plot
SWEEPABLE = [name for name in Settings.names() if name not in ("seed", "start_costs")]


@dataclass(frozen=True, eq=False)
class Pin:
    """A copy of a run, up to the epoch that was shown."""

    number: int
    run: Run
    data: DataChoice


@dataclass(frozen=True)
class Axis:
    """One setting of a sweep, and its values as they were typed."""

    name: str
    text: str

    @classmethod
    def suggested(cls, name: str) -> Axis:
        setting = Settings.param[name]
        if isinstance(setting, param.Selector):
            values = setting.objects
        elif isinstance(setting, param.Boolean):
            values = ["false", "true"]
        elif setting.default is None:
            values = ["none", *((2, 8) if name == "beta" else (25, 100))]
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
    data: DataChoice
    grid: dict[str, list[Any]]
    epochs: int
    candidates: list[Candidate]  # best first


@dataclass(frozen=True, eq=False)
class FoldsResult:
    data: DataChoice
    description: str
    scores: dict[str, Evaluation]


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


def differing(all_settings: list[Settings]) -> list[str]:
    """The names of the settings in which some of these differ."""
    first = all_settings[0].values()
    return [name for name in first if any(getattr(s, name) != first[name] for s in all_settings)]


def written(value: Any) -> str:
    """A setting's value as one would type it."""
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if isinstance(value, str | int | None) else "given"
