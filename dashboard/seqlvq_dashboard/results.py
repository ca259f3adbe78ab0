"""A run's results as text, for the command line's files and the dashboard's downloads."""

from __future__ import annotations

from typing import Any

import seqlvq


def table(columns: dict[str, Any], simulated: bool) -> str:
    """CSV text, with a column that says so if it rests on simulated data."""
    rows = len(next(iter(columns.values())))
    return seqlvq.export.table_csv(columns | ({"data": ["simulated"] * rows} if simulated else {}))


def costs_csv(costs: seqlvq.Costs, simulated: bool) -> str:
    return seqlvq.export.costs_csv(costs).replace(",", f"{_mark(simulated)},", 1)


def costs_ncbi(costs: seqlvq.Costs, simulated: bool) -> str:
    return "# Learned from simulated data.\n" * simulated + seqlvq.export.costs_ncbi(costs)


def history(curves: dict[str, Any], epoch: int, simulated: bool) -> str:
    """The curves that were measured, up to `epoch`."""
    measured = {key: curve for key, curve in curves.items() if curve[0] == curve[0]}  # not NaN
    return table({key: curve[: epoch + 1] for key, curve in measured.items()}, simulated)


def square(matrix: Any, data: seqlvq.Dataset) -> str:
    """A matrix with a row and a column for each row of `data`."""
    return seqlvq.export.matrix_csv(matrix, _ids(data), corner=f"id{_mark(data.simulated)}")


def predictions(run: seqlvq.Run, model: seqlvq.Model, jobs: int | None = None) -> str:
    """What `model` makes of each training and test row."""
    columns: dict[str, list[Any]] = {}
    parts = {"train": run.trainer.train, "test": run.trainer.test}
    for part, data in parts.items():
        if data:
            own = {"id": _ids(data), "part": [part] * len(data), "label": data.labels.tolist()}
            for name, column in (own | classify(model, data.sequences, jobs)).items():
                columns.setdefault(name, []).extend(column)
    return table(columns, any(data.simulated for data in parts.values() if data))


def classify(model: seqlvq.Model, sequences: list[Any], jobs: int | None) -> dict[str, list[Any]]:
    """The columns `predicted` and `margin`, which are None where there is no sequence."""
    margins = model.margins(sequences, jobs)
    columns = {"predicted": model.classes[margins.argmax(axis=1)], "margin": margins.max(axis=1)}
    return {
        name: [
            value if own else None for value, own in zip(column.tolist(), sequences, strict=True)
        ]
        for name, column in columns.items()
    }


def _mark(simulated: bool) -> str:
    return " (simulated data)" * simulated


def _ids(data: seqlvq.Dataset) -> list[Any]:
    return data.ids or list(range(1, len(data) + 1))
