"""A Python script that trains a run again. Users' text enters it only as literals."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from seqlvq import Dataset, InputError, Settings

if TYPE_CHECKING:
    from seqlvq import History
    from seqlvq.kernels import Kernel

    from .data_choice import DataChoice
    from .recipe import Recipe

_HINT = "# Run this in the folder that holds the data."


def script(recipe: Recipe, history: History) -> str:
    """Leaves `run` as it is at the end of `history`, after all its changes and edits."""
    epoch, data = history.last.epoch, recipe.data
    kind = " on simulated data" if history.train.simulated else ""
    lines = [f'"""A seqlvq run{kind}, up to epoch {epoch:d}."""', "", "import seqlvq", ""]
    reached, done = history.replay_from, 0
    if reached and data.origin.saved:
        lines += _resumed(data, reached)
        done = len(data.origin.saved.until(reached).changes)
    else:
        lines += _started(data, history)
    for change in history.changes[done:]:
        lines += _steps(change.epoch - reached)
        lines += [_call(f"run.{change.method}", **change.arguments)]
        reached = change.epoch
    lines += [*_steps(epoch - reached), "", "print(run.snapshot)"]
    lines += ["print(run.snapshot.costs)"] if history.last.model.kernel is None else []
    return "\n".join([*lines, ""])


def _started(data: DataChoice, history: History) -> list[str]:
    lines = _data(data, history) + _settings(history.start_settings)
    options = "" if len(history.frames[0]) > 1 else ", baseline=False"
    if (kernel := history.last.model.kernel) is not None:
        # One from a file may have been fitted on other data.
        saved = data.origin.saved and data.origin.saved.last.model.kernel is kernel
        lines += [f"kernel = {'saved.snapshot.model.kernel' if saved else _kernel(kernel)}"]
        options += ", kernel=kernel"
    return [*lines, f"run = seqlvq.Run(train, test, settings{options})"]


def _resumed(data: DataChoice, epoch: int) -> list[str]:
    """For epochs that cannot be trained again, and so come from their file."""
    load = _call("seqlvq.load_run", data.origin.names[0])
    return [_HINT, f"run = {load}", f"run.rewind({epoch:d})"]


def _kernel(fitted: Kernel) -> str:
    kernel = fitted.unfitted()
    call = _call(f"seqlvq.kernels.{type(kernel).__name__}", **kernel.plain_parameters())
    if (hmm := getattr(kernel, "hmm", None)) is None:
        return call
    return f"{call}.set_params(hmm={_call('seqlvq.kernels.HMM', **hmm.plain_parameters())})"


def _data(data: DataChoice, history: History) -> list[str]:
    seed = history.start_settings.seed
    split = f"train, test = {_call('data.split', test_size=data.test_size, seed=seed)}"
    names = data.origin.names
    if data.own is None:
        options = _set({"classes": data.classes, "per_class": data.per_class})
        return [f"data = {_call('seqlvq.load', data.name, seed=seed, **options)}", split]
    if not names:
        return [f"train = {_literal(history.train)}", f"test = {_literal(history.test)}"]
    if isinstance(data.own, tuple):
        saved = f"saved = {_call('seqlvq.load_run', names[0])}.trainer"
        return [_HINT, saved, "train, test = saved.train, saved.test"]
    files = names[0] if len(names) == 1 else list(names)
    return [_HINT, f"data = {_call('seqlvq.read', files, **data.origin.options.changed())}", split]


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
        lines += [f"    start_costs=seqlvq.Costs({list(costs.alphabet)!r}, [", *rows]
        lines += [f"    ], opening={costs.opening!r}, extension={costs.extension!r}),"]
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
