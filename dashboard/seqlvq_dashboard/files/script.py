"""A Python script that trains a run again. Users' text enters it only as literals."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from seqlvq import Dataset, InputError, Settings

if TYPE_CHECKING:
    from ..state import History


def script(history: History, epoch: int) -> str:
    """Leaves `run` as it was at `epoch`, after the changes and edits made up to then."""
    train, settings = history.run.trainer.train, history.run.start_settings
    kind = " on simulated data" * bool(train.simulated)
    lines = [f'"""A seqlvq run{kind}, up to epoch {epoch:d}."""', "", "import seqlvq", ""]
    lines += _data(history, settings.seed)
    lines += _settings(settings)
    baseline = "" if len(history.run.trainers) > 1 else ", baseline=False"
    lines += [f"run = seqlvq.Run(train, test, settings{baseline})"]
    reached = 0
    for change in history.changes:
        if change.epoch <= epoch:
            lines += _steps(change.epoch - reached)
            lines += [_call(f"run.{change.method}", **change.arguments)]
            reached = change.epoch
    lines += _steps(epoch - reached)
    return "\n".join([*lines, "", "print(run.snapshot)", "print(run.snapshot.costs)", ""])


def _data(history: History, seed: int) -> list[str]:
    data, trainer = history.data, history.run.trainer
    split = f"train, test = {_call('data.split', test_size=data.test_size, seed=seed)}"
    names = data.origin.names
    if data.own is None:
        options = _set({"classes": data.classes, "per_class": data.per_class})
        return [f"data = {_call('seqlvq.load', data.name, seed=seed, **options)}", split]
    if not names:
        return [f"train = {_literal(trainer.train)}", f"test = {_literal(trainer.test)}"]
    hint = "# Run this in the folder that holds the data."
    if isinstance(data.own, tuple):
        saved = f"saved = {_call('seqlvq.load_run', names[0])}.trainer"
        return [hint, saved, "train, test = saved.train, saved.test"]
    files = names[0] if len(names) == 1 else list(names)
    return [hint, f"data = {_call('seqlvq.read', files, **data.origin.options)}", split]


def _literal(data: Dataset | None) -> str:
    if data is None:
        return "None"
    options = _set({"alphabet": list(data.alphabet), "ids": data.ids, "name": data.name})
    options |= {"simulated": True} if data.simulated else {}
    return _call("seqlvq.Dataset", data.sequences, data.labels.tolist(), **options)


def _settings(settings: Settings) -> list[str]:
    """Every setting is written out, so that the script does not depend on the defaults."""
    values = settings.values()
    costs = values.pop("start_costs")
    lines = [f"    {name}={value!r}," for name, value in values.items()]
    if costs is not None:
        rows = (f"        {row!r}," for row in costs.matrix.tolist())
        lines += [f"    start_costs=seqlvq.Costs({list(costs.alphabet)!r}, [", *rows, "    ]),"]
    return ["settings = seqlvq.Settings(", *lines, ")"]


def _steps(count: int) -> list[str]:
    return [f"for _ in range({count:d}):", "    run.step()"] if count else []


def _set(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _call(function: str, /, *arguments: Any, **named: Any) -> str:
    if not all(name.isidentifier() for name in named):  # a saved run can hold any text here
        raise InputError("The run's list of changes is damaged.")
    parts = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
    return f"{function}({', '.join(parts)})"
