"""What each pin is a run of, in words that tell it from the others."""

from collections.abc import Sequence

import seqlvq
from seqlvq import Settings, written

from ....session.tuning_state import Pin
from .part import plain

PRESETS = {"defaults": "defaults", "teaching": "teaching preset", "paper": "paper's preset"}


def data_words(pin: Pin, pins: Sequence[Pin]) -> str:
    words = _data(pin)
    # Two uploads can share their name and their size.
    twin = next(one for one in pins if (_data(one), _seed(one)) == (words, _seed(pin)))
    same = _basis(twin).identity == _basis(pin).identity
    return words if same else f"{words}; not the rows of pin {twin.number}"


def settings_words(pin: Pin, pins: Sequence[Pin]) -> str:
    """The nearest preset, and each setting that departs from it here or in a pin of its kind."""
    preset, history, kernel = _nearest_preset(pin), pin.history, _basis(pin).kernel
    named = {name for one in pins if _nearest_preset(one) == preset for name in _own(one, preset)}
    named -= _unused(pin)
    courses = [_course(pin, name) for name in Settings.names() if name in named]
    edits = (c for c in history.changes if c.method != "change")
    parts = [kernel, PRESETS[preset], *courses, *(f"{c} at epoch {c.epoch}" for c in edits)]
    return plain("; ".join(filter(None, parts)))


def _course(pin: Pin, name: str) -> str:
    """As in "cost_rate 0.25, then 0.01 from epoch 5". Of changes at one epoch, the last counts."""
    values = {0: getattr(pin.recipe.settings, name)}
    values |= {c.epoch: c.arguments[name] for c in pin.history.changes if name in c.arguments}
    words, last = f"{name} {written(values[0])}", values[0]
    if isinstance(last, seqlvq.Costs):  # the engine knows the names of published matrices
        words = seqlvq.Basis.of(pin.history.train, Settings(start_costs=last), 0).settings_in_words
    for epoch, value in values.items():
        if value != last:
            words, last = f"{words}, then {written(value)} from epoch {epoch}", value
    return words


def _own(pin: Pin, preset: str) -> set[str]:
    """The settings in which a run ever departed from a preset, to any effect."""
    usual, start = pin.recipe.data.presets()[preset].values(), pin.recipe.settings
    values = [start.values(), *(change.arguments for change in pin.history.changes)]
    names = {name for own in values for name in own if name in usual and own[name] != usual[name]}
    return names - _unused(pin)


def _unused(pin: Pin) -> set[str]:
    return pin.recipe.settings.unused(bool(pin.recipe.driver))


def _nearest_preset(pin: Pin) -> str:
    return min(PRESETS, key=lambda preset: len(_own(pin, preset)))


def _data(pin: Pin) -> str:
    data, history = pin.recipe.data, pin.history
    classes = f", classes {', '.join(map(str, data.classes))}" if data.classes else ""
    sizes = f"{len(history.train):,} training, {len(history.test or ()):,} test"
    share = "" if isinstance(data.own, tuple) else f" (test size {data.test_size:g})"
    return f"{data.title}{classes}; {sizes}{share}"


def _seed(pin: Pin) -> int:
    return pin.recipe.settings.seed


def _basis(pin: Pin) -> seqlvq.Basis:
    last = pin.history.last
    return seqlvq.Basis.of(pin.history.train, last.settings, last.epoch, last.model.kernel)
