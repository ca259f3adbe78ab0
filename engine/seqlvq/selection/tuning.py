"""What `tune` found: the settings to use, and which of them mattered."""

from dataclasses import dataclass
from typing import Any

from ..errors import counted
from ..training.settings import Settings
from .basis import Basis, in_words, written
from .differences import CONFIDENCE, Difference
from .result import Result, listed


@dataclass(frozen=True)
class Effect:
    """What one setting did when it alone was changed."""

    setting: str
    value: Any
    score: float
    gain: Difference  # over the current settings
    mattered: bool  # the score clearly rose, or clearly fell


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Result):
    """`settings` are those to use: the current ones, unless `best` clearly won."""

    basis: Basis
    settings: Settings
    measure: str  # "accuracy" or "balanced_accuracy"
    score: float | None  # of the current settings in the search; None if there was no time for it
    effects: tuple[Effect, ...]
    best: dict[str, Any]  # the changes of the search's best candidate; empty if none was ahead
    gain: Difference | None  # of `best` on fresh folds; None if that was not measured
    won: bool
    trials: int  # candidates that were scored, with the current settings
    rows: int  # that the search ran on
    notes: tuple[str, ...] = ()  # on what the budget did not allow

    @property
    def changes(self) -> dict[str, Any]:
        """How `settings` differ from the current ones."""
        return self.best if self.won else {}

    @property
    def mattered(self) -> list[str]:
        """The settings that had a clear effect of their own."""
        return list(dict.fromkeys(one.setting for one in self.effects if one.mattered))

    @property
    def verdict(self) -> str:
        if not self.effects:
            return "Keep the current settings: the search tried no others."
        return f"{self._advice()} {self._what_mattered()}"

    def _advice(self) -> str:
        if not self.best:
            return "Keep the current settings: no others came out ahead."
        keep = f"Keep the current settings. The best alternative, {in_words(self.best)},"
        if self.gain is None:
            return f"{keep} could not be confirmed in the time."
        gain = self.gain.worded(" points")
        if not self.won:
            return f"{keep} shows no clear gain on fresh folds: {gain}."
        return f"Use {in_words(self.best)}. On fresh folds that is a clear gain: {gain}."

    def _what_mattered(self) -> str:
        if self.mattered:
            return f"What mattered: {listed(self.mattered)}."
        none = "No setting clearly mattered on its own"
        if chosen := [one for one in self.effects if one.setting in self.changes]:
            return f"{none}; {max(chosen, key=lambda one: one.gain.mean).setting} did the most."
        return f"{none}."

    @property
    def remarks(self) -> list[str]:
        return [
            f"Scored {counted(self.trials, 'candidate')} on {counted(self.rows, 'sequence')}; "
            "the table has those that change one setting.",
            f"Gains are in points, with intervals that hold all at once at {CONFIDENCE:.0%}.",
            *self.notes,
        ]

    def table(self) -> list[list[str]]:
        rows = [["change", self.measure.replace("_", " "), "gain", ""]]
        if self.score is not None:
            rows.append(["none", f"{self.score:.1%}", "", ""])
        for one in self.effects:
            before = written(getattr(self.basis.settings, one.setting))
            change = f"{one.setting} {before} to {written(one.value)}"
            rows.append([change, f"{one.score:.1%}", str(one.gain), self._standing(one)])
        return rows

    def _standing(self, effect: Effect) -> str:
        if self.gain and self.best == {effect.setting: effect.value}:
            return "confirmed on fresh folds" if self.won else "not confirmed on fresh folds"
        if not effect.mattered:
            return ""
        return "clearly better" if effect.gain.mean > 0 else "clearly worse"

    def columns(self) -> dict[str, list[Any]]:
        effects = self.effects
        return {
            "setting": [one.setting for one in effects],
            "current": [getattr(self.basis.settings, one.setting) for one in effects],
            "tried": [one.value for one in effects],
            "chosen": [getattr(self.settings, one.setting) for one in effects],
            self.measure: [one.score for one in effects],
            "gain": [one.gain.mean for one in effects],
            "low": [one.gain.low for one in effects],
            "high": [one.gain.high for one in effects],
            "mattered": [one.mattered for one in effects],
        }
