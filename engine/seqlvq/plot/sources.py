"""What figures are drawn from: a run, one of its epochs, a model or a fitted estimator."""

from typing import Any

from ..data.dataset import Dataset
from ..errors import InputError
from ..training.history import History
from ..training.model import Model
from ..training.run import Run
from ..training.snapshot import Snapshot
from .text import printable


def history_of(source: Any) -> History:
    if isinstance(source, Run | History):
        return source.history if isinstance(source, Run) else source
    raise InputError(f"This figure needs a Run, not {type(source).__name__}.")


def snapshot_of(source: Any) -> Snapshot:
    return source if isinstance(source, Snapshot) else history_of(source).last


def model_of(source: Any) -> Model:
    if isinstance(source, Run | History | Snapshot):
        return snapshot_of(source).model
    model = getattr(source, "model_", source)
    if not isinstance(model, Model):
        kind = type(source).__name__
        raise InputError(f"This figure needs a run, a model or a fitted AlignmentLVQ, not {kind}.")
    return model


def note_on(data: Dataset | None, *remarks: str, simulated: bool = False) -> str:
    """The line under a title: the data's name, whether it is simulated, and any remarks."""
    name = printable(data.name) if data is not None else ""
    if (simulated or (data is not None and data.simulated)) and "simulated" not in name:
        name = f"{name} (simulated)" if name else "Simulated data"
    return " · ".join(filter(None, [name, *remarks]))
