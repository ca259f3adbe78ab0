"""The page's URL, which holds all that is needed to reproduce a run."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import seqlvq
from seqlvq import COST_SETTINGS, LIVE, InputError, Settings, limits
from seqlvq.kernels import KernelOptions

from .data_choice import DataChoice
from .kernel_choice import ALIGNMENT
from .lessons import LESSONS
from .player import Player
from .recipe import Recipe, Request
from .state import SPEEDS, TABS, State

if TYPE_CHECKING:
    from seqlvq import Change

DATA_OPTIONS = ("classes", "per_class", "test_size")
_VIEWS = {  # each parameter's field of the state, and its values
    "tab": ("tab", TABS),
    "costs": ("cost_mode", ("costs", "change", "stability")),
    "matrix": ("matrix_mode", ("distances", "kernel")),
    "speed": ("speed", tuple(SPEEDS)),
}
OFFERED: dict[str, Recipe] = {}
"""The data that `show` has handed to this process's server, by a link's `shown`."""

_FIRST = {"shown": 0, "dataset": 1, "kernel": 2, "preset": 3}  # as other parameters build on them
_NAMES = {
    *(*_FIRST, *_VIEWS, *DATA_OPTIONS, *Settings.names(), *KernelOptions.names()),
    *("lvq", "epoch", "changes", "stop_every", "class", "lesson", "theme", "type"),
}
_FOLLOWED = "kernel", "stop_every", "lesson", *(name for name, _ in _VIEWS.values())


@dataclass
class Link:
    """What a URL asks for. Unknown names are ignored; bad values are named in `problems`."""

    state: State = State()
    epochs: int = 0
    changes: list[Change] = field(default_factory=list)
    shown_class: str | None = None
    problems: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Link:
        """The bare address opens on the teaching preset, and any other on the defaults."""
        link = cls()
        query = {name: query[name] for name in query if name in _NAMES} or {"preset": "teaching"}
        for name in sorted(query, key=lambda name: _FIRST.get(name, len(_FIRST))):
            try:
                link.take(name, query[name])
            except InputError as error:
                link.problems.append(str(error))
        if link.state.kernel.drives:  # such changes have no effect there
            link.changes = [c for c in link.changes if not c.arguments.keys() & COST_SETTINGS]
        return link

    def follow(self, player: Player) -> None:
        state, store = self.state, player.store
        store.set(**{name: getattr(state, name) for name in _FOLLOWED})
        recipe = Recipe(state.data, state.settings, state.kernel.driver)
        player.fulfil(Request(recipe, self.epochs, tuple(self.changes), self.shown_class))
        store.set(theme=state.theme, sidebar=state.sidebar, enlarged=None, before_lesson=None)
        if self.problems:
            store.fail(InputError("Part of the link was left out. " + " ".join(self.problems[:3])))

    def take(self, name: str, text: str) -> None:
        state = self.state
        change: dict[str, Any] = {}
        if name == "dataset":
            change = {"data": DataChoice.built_in(text)}
        elif name == "shown":
            if text not in OFFERED:
                raise InputError("Its data are no longer shown. Call show again.")
            change = {"data": OFFERED[text].data, "settings": OFFERED[text].settings}
        elif name == "preset":
            presets = state.data.presets()
            change = {"settings": presets[_one_of(name, text, *presets)]}
        elif name in DATA_OPTIONS:
            change = {"data": state.data.with_text(name, text)}
        elif name == "kernel":
            change = {name: state.kernel.named(text)}
        elif name in KernelOptions.names():
            change = {"kernel": state.kernel.with_text(name, text)}
        elif name == "lvq":
            drives = _one_of(name, text, ALIGNMENT, "kernel") == "kernel"
            if drives and state.kernel.name == ALIGNMENT:
                raise InputError("lvq=kernel needs a kernel, as in kernel=fisher.")
            change = {"kernel": replace(state.kernel, drives=drives)}
        elif name == "epoch":
            self.epochs = whole_epochs(name, text) or 0
        elif name == "changes":
            self.changes = _changes(text)
        elif name == "stop_every":
            change = {name: whole_epochs(name, text)}
        elif name in _VIEWS:
            attribute, allowed = _VIEWS[name]
            change = {attribute: _one_of(name, text, *allowed)}
        elif name == "class":
            self.shown_class = text
        elif name == "lesson":
            lesson, _, step = text.partition(":")
            steps = len(LESSONS[_one_of(name, lesson, *LESSONS)].steps)
            change = {name: (lesson, limits.parse_whole("lesson's step", step, 1, steps) - 1)}
        elif name == "theme":
            dark = _one_of(name, text, "light", "dark") == "dark"
            change = {"theme": replace(state.theme, dark=dark)}
        elif name == "type":
            large = _one_of(name, text, "normal", "large") == "large"
            change = {"theme": replace(state.theme, large=large), "sidebar": not large}
        else:
            value = Settings.parse(name, text)
            change = {"settings": state.settings.replace(**{name: value})}
        self.state = replace(state, **change)


def query_of(state: State) -> str:
    """The query that leads back to the epoch that is shown. Own data and matrices stay out."""
    data, settings = state.recipe.data, state.recipe.settings
    values = _data_values(data) if data.own is None else {}
    values |= settings.replace(start_costs=None).changed() | {"seed": settings.seed}
    if data.own is None and settings.start_costs is None:
        values |= _epoch_values(state)
    values |= _kernel_values(state) | _view_values(state)
    return urlencode(values, safe=",:")


def _data_values(data: DataChoice) -> dict[str, Any]:
    usual = DataChoice.built_in(data.name)
    values: dict[str, Any] = {"dataset": data.name}
    for name in DATA_OPTIONS:
        if (value := getattr(data, name)) != getattr(usual, name):
            values[name] = ",".join(map(str, value)) if isinstance(value, tuple) else value or "all"
    return values


def _epoch_values(state: State) -> dict[str, Any]:
    epoch, changes = state.snapshot.epoch, state.history.changes
    if state.goal and state.snapshot is state.history.last:  # on the way to a link's epoch
        epoch, changes = state.goal.epochs, state.goal.changes
    values: dict[str, Any] = {"epoch": epoch} if epoch else {}
    if made := [[c.epoch, dict(c.arguments)] for c in changes if c.epoch <= epoch]:
        values["changes"] = json.dumps(made, separators=(",", ":"))
    return values


def _kernel_values(state: State) -> dict[str, Any]:
    kernel, driver = state.kernel, state.recipe.driver
    if driver and driver != kernel.driver:  # the next run is still being made
        kernel = kernel.driven_by(driver)
    values = {} if kernel.name == ALIGNMENT else {"kernel": kernel.name}
    values |= kernel.options.changed()
    if driver:
        values["lvq"] = "kernel"
    return values


def _view_values(state: State) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, (attribute, _) in _VIEWS.items():
        if getattr(state, attribute) != getattr(State, attribute):
            values[name] = getattr(state, attribute)
    if state.cost_class is not None and state.recipe.data.own is None:
        values["class"] = state.cost_class
    if state.lesson:
        values["lesson"] = f"{state.lesson[0]}:{state.lesson[1] + 1}"
    if state.stop_every:
        values["stop_every"] = state.stop_every
    if state.theme.dark:
        values["theme"] = "dark"
    if state.theme.large:
        values["type"] = "large"
    return values


def whole_epochs(name: str, text: str) -> int | None:
    """A number of epochs; None for none."""
    return limits.parse_whole(name, text or "0", 0, limits.EPOCHS) or None


def _one_of(name: str, text: str, *allowed: str) -> str:
    if text not in allowed:
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {text!r:.40}.")
    return text


def _changes(text: str) -> list[Change]:
    """From JSON: [epoch, arguments] of each `Run.change`, `edit_cost` or `edit_affine`."""
    try:
        made = json.loads(text)
    except ValueError, RecursionError:
        made = None
    changes = []
    for entry in made if isinstance(made, list) else [None]:
        match entry:
            case [
                int(epoch),
                {
                    "symbol": str() | None,
                    "other": str() | None,
                    "cost": int() | float(),
                    "label": str() | int() | None,
                } as edit,
            ] if len(edit) == 4:
                changes.append(seqlvq.Change(epoch, "edit_cost", edit))
            case [
                int(epoch),
                {"name": str(), "cost": int() | float(), "label": str() | int() | None} as edit,
            ] if len(edit) == 3:
                changes.append(seqlvq.Change(epoch, "edit_affine", edit))
            case [int(epoch), dict(values)] if set(values) <= set(LIVE):
                Settings(**values)  # refuses bad ones
                changes.append(seqlvq.Change(epoch, "change", values))
            case _:
                raise InputError("changes is not a list of changes as the dashboard writes it.")
    return changes
