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
from .state import SPEEDS, State

if TYPE_CHECKING:
    from seqlvq import Change

DATA_OPTIONS = ("classes", "per_class", "test_size")


@dataclass
class Link:
    """What a URL asks for. Each bad value is left out, and named in `problems`."""

    state: State = State()
    epochs: int = 0
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Link:
        link = cls()
        for name in sorted(query, key=lambda name: name not in ("dataset", "kernel")):
            try:
                link.take(name, query[name])
            except InputError as error:
                link.problems.append(str(error))
        if link.state.kernel.drives:  # such changes have no effect there
            link.changes = [c for c in link.changes if not c.arguments.keys() & COST_SETTINGS]
        return link

    def take(self, name: str, text: str) -> None:
        state = self.state
        change: dict[str, Any] = {}
        if name == "dataset":
            change = {"data": DataChoice.built_in(text)}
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
        elif name == "speed":
            change = {name: _one_of(name, text, *SPEEDS)}
        elif name == "theme":
            dark = _one_of(name, text, "light", "dark") == "dark"
            change = {"theme": replace(state.theme, dark=dark)}
        elif name == "type":
            large = _one_of(name, text, "normal", "large") == "large"
            change = {"theme": replace(state.theme, large=large), "sidebar": not large}
        else:
            value = Settings.parse(name[:40], text)
            change = {"settings": state.settings.replace(**{name: value})}
        self.state = replace(state, **change)


def query_of(state: State) -> str:
    """The query that leads back to the epoch that is shown. Own data and matrices stay out."""
    data, epoch = state.recipe.data, state.snapshot.epoch
    settings = state.recipe.settings
    values: dict[str, Any] = {}
    if data.own is None:
        usual = DataChoice.built_in(data.name)
        values["dataset"] = data.name
        for name in DATA_OPTIONS:
            if (value := getattr(data, name)) != getattr(usual, name):
                values[name] = ",".join(map(str, value)) if isinstance(value, tuple) else value
                values[name] = values[name] or "all"
    values |= settings.changed() | {"seed": settings.seed}
    if values.pop("start_costs", None) is None and data.own is None:
        made = [[c.epoch, dict(c.arguments)] for c in state.history.changes if c.epoch <= epoch]
        values |= {"epoch": epoch} if epoch else {}
        values |= {"changes": json.dumps(made, separators=(",", ":"))} if made else {}
    kernel, driver = state.kernel, state.recipe.driver
    if driver and driver != kernel.driver:  # the next run is still being made
        kernel = kernel.driven_by(driver)
    values |= {"kernel": kernel.name} if kernel.name != ALIGNMENT else {}
    values |= kernel.options.changed() | ({"lvq": "kernel"} if driver else {})
    values |= {"speed": state.speed} if state.speed != State.speed else {}
    values |= {"stop_every": state.stop_every} if state.stop_every else {}
    values |= {"theme": "dark"} if state.theme.dark else {}
    values |= {"type": "large"} if state.theme.large else {}
    return urlencode(values, safe=",:")


def whole_epochs(name: str, text: str) -> int | None:
    """A number of epochs; None for none."""
    return limits.parse_whole(name, text or "0", 0, limits.EPOCHS) or None


def _one_of(name: str, text: str, *allowed: str) -> str:
    if text not in allowed:
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {text!r:.40}.")
    return text


def _changes(text: str) -> list[Change]:
    """From JSON: [epoch, arguments] of each `Run.change` or `Run.edit_cost`."""
    try:
        made = json.loads(text)
    except (ValueError, RecursionError):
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
            case [int(epoch), dict(values)] if set(values) <= set(LIVE):
                Settings(**values)
                changes.append(seqlvq.Change(epoch, "change", values))
            case _:
                raise InputError("changes is not a list of changes as the dashboard writes it.")
    return changes
