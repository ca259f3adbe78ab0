"""What models and runs put into a model file, and how they come back out of it."""

from typing import Any

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..data.dataset import Dataset
from ..errors import InputError
from ..io.model_file import Arrays, Header, PathOrBytes, opened, pack, prefixed, require, under
from ..lvq.descent import Descent
from ..lvq.prototypes import Prototypes
from ..lvq.saturation import Saturation
from .dissimilarities import AlignmentCost, Dissimilarity, KernelDistance
from .experiment import Experiment
from .history import CURVES, Change, History
from .model import EXEMPLARS, Model
from .settings import LIVE, Settings
from .snapshot import Scores, Snapshot


def model_bytes(model: Model, settings: Settings, epochs: int) -> bytes:
    """A file with all that prediction needs."""
    return pack(*_describe_model(model, settings, epochs))


def history_bytes(history: History, notes: dict[str, Any]) -> bytes:
    """A model file for the last epoch, with all that it takes to go on."""
    last, tracks = history.last, list(zip(*history.frames, strict=True))
    limits.request(sum(s.nbytes for track in tracks for s in track), "Close other tabs.")
    header, arrays = _describe_model(last.model, last.settings, last.epoch)
    header["run"] = {
        "train": _describe_data(history.train),
        "test": history.test and _describe_data(history.test),
        "settings": _describe_settings(history.start_settings),
        "changes": [vars(c) | {"arguments": dict(c.arguments)} for c in history.changes],
        "symbols": list(history.start_costs.alphabet),
        "replay_from": history.replay_from,
        "notes": notes,
        "snapshots": [list(map(_describe_snapshot, track)) for track in tracks],
    }
    arrays |= {"run/landmarks": history.experiment.task.landmarks, "run/curves": history.rows}
    for index, track in enumerate(tracks):
        parts = list(map(_snapshot_arrays, track))
        stacked = {key: np.stack([part[key] for part in parts]) for key in parts[0]}
        arrays |= prefixed(f"run/{index}/", stacked | {"means": track[0].prototypes.means})
    return pack(header, arrays)


def read_model(source: PathOrBytes) -> tuple[Model, Settings, int]:
    """The model in a file, with the settings and the number of epochs that made it."""
    with opened(source, "model/", "kernel/") as (header, arrays):
        saved, own = header["model"], under("model/", arrays)
        settings = _settings(saved["settings"])
        dissimilarity = _kernel(header, arrays) or _alignment(own, saved["symbols"], settings)
        model = _model(dissimilarity, own, saved["reach"], Dataset(**saved["landmarks"]))
        return model, settings, int(saved["epochs"])


def read_notes(source: PathOrBytes) -> dict[str, Any]:
    """The `Run.notes` in a file, without loading the run; empty if it holds only a model."""
    with opened(source) as (header, _):
        return dict(header.get("run", {}).get("notes", {}))


def read_history(source: PathOrBytes) -> tuple[History, dict[str, Any]]:
    """The history and the notes of the run in a file."""
    with opened(source, "run/", "kernel/") as (header, arrays):
        if "run" not in header:
            raise InputError("it holds a model for prediction, but no run to go on with.")
        saved, rows = header["run"], arrays["run/landmarks"]
        train, test = Dataset(**saved["train"]), saved["test"] and Dataset(**saved["test"])
        require(rows.dtype == np.int64 and np.array_equal(rows, np.unique(rows.clip(0))))
        require(len(train.take(rows).classes) == len(train.classes))
        settings, symbols = _settings(saved["settings"]), saved["symbols"]
        experiment = Experiment.of(train, test, settings, rows)
        learners = [(settings, _kernel(header, arrays)), (settings.with_fixed_costs(), None)]
        tracks = [
            _track(entries, under(f"run/{index}/", arrays), experiment, symbols, *learners[index])
            for index, entries in enumerate(saved["snapshots"])
        ]
        changes = tuple(Change(**change) for change in saved["changes"])
        require(all(change.method in ("change", "edit_cost") for change in changes))
        frames = tuple(zip(*tracks, strict=True))
        history = History(
            settings, frames, arrays["run/curves"], changes, int(saved["replay_from"])
        )
        epochs = [snapshot.epoch for snapshot in history.snapshots]
        require(epochs[0] == 0 and epochs == sorted(set(epochs)))
        require(history.rows.shape == (epochs[-1] + 1, len(CURVES)))
        return history, dict(saved["notes"])


def _describe_data(data: Dataset) -> Header:
    plain = {key: getattr(data, key) for key in ("sequences", "ids", "name", "simulated")}
    return plain | {"labels": data.labels.tolist(), "alphabet": list(data.alphabet)}


def _describe_settings(settings: Settings) -> Header:
    values, given = settings.values(), settings.start_costs
    if given is not None:
        values["start_costs"] = {"alphabet": list(given.alphabet), "matrix": given.matrix.tolist()}
    return values


def _settings(values: Header) -> Settings:
    given = values["start_costs"]
    return Settings(**values | {"start_costs": given and Costs(**given)})


def _describe_model(model: Model, settings: Settings, epochs: int) -> tuple[Header, Arrays]:
    saved: Header = {
        "landmarks": _describe_data(model.landmarks),
        "symbols": list(model.symbols),
        "kernel": None,
        "reach": model.saturation.reach,
        "settings": _describe_settings(settings),
        "epochs": epochs,
    }
    arrays = prefixed("model/", _model_arrays(model))
    if model.kernel is not None:
        from ..io.kernel_file import describe_kernel  # brings in scikit-learn

        saved["kernel"], fitted = describe_kernel(model.kernel)
        arrays |= prefixed("kernel/", fitted)
    return {"model": saved}, arrays


def _model_arrays(model: Model) -> Arrays:
    names = "coefficients", "spreads", "prototype_classes", "exemplars"
    costs = {"costs": model.alignment.matrices} if model.kernel is None else {}
    return {name: getattr(model, name) for name in names} | costs


def _kernel(header: Header, arrays: Arrays) -> KernelDistance | None:
    if not header["model"]["kernel"]:
        return None
    from ..io.kernel_file import restore_kernel

    return KernelDistance(restore_kernel(header["model"]["kernel"], under("kernel/", arrays)))


def _alignment(arrays: Arrays, symbols: Any, settings: Settings) -> AlignmentCost:
    require(len(arrays["costs"]) in (1, arrays["prototype_classes"].max() + 1))
    return AlignmentCost(tuple(Costs(symbols, matrix) for matrix in arrays["costs"]), settings.beta)


def _model(dissimilarity: Dissimilarity, arrays: Arrays, reach: Any, landmarks: Dataset) -> Model:
    coefficients, spreads = arrays["coefficients"], arrays["spreads"]
    classes, exemplars = arrays["prototype_classes"], arrays["exemplars"]
    count = len(landmarks.classes)
    require(coefficients.shape == (len(landmarks), len(classes)) and count > 1)
    require(spreads.shape == classes.shape and exemplars.shape == (len(classes), EXEMPLARS))
    require(np.isfinite(coefficients).all() and np.isfinite(spreads).all())
    require(classes.dtype == exemplars.dtype == np.int64 and (np.diff(classes) >= 0).all())
    require(np.array_equal(np.unique(classes), np.arange(count)))
    require(exemplars.min() >= 0 and exemplars.max() < len(landmarks))
    require(reach is None or reach > 0)
    saturation = Saturation(reach)
    return Model(dissimilarity, saturation, landmarks, coefficients, spreads, classes, exemplars)


def _describe_snapshot(snapshot: Snapshot) -> Header:
    scores = {
        part: [found.accuracy, found.balanced_accuracy, found.majority_rate]
        for part in ("train", "test")
        if (found := getattr(snapshot, part))
    }
    return scores | {
        "epoch": snapshot.epoch,
        "cost": snapshot.cost,
        "reach": snapshot.model.saturation.reach,
        "scale": snapshot.loss.scale,
        "prior": snapshot.prototypes.prior,
        "held_out": snapshot.held_out,
        "steps": snapshot.descent.steps if snapshot.descent else 0,
        "settings": {name: getattr(snapshot.settings, name) for name in LIVE},
    }


def _snapshot_arrays(snapshot: Snapshot) -> Arrays:
    arrays = _model_arrays(snapshot.model) | {"train": snapshot.train.predicted}
    if snapshot.test:
        arrays["test"] = snapshot.test.predicted
    if snapshot.settings.rule == "gradient":
        descent = snapshot.descent or Descent.start(arrays["costs"].copy())
        arrays |= {"smooth_costs": descent.costs, "moments": descent.moments}
    return arrays


def _track(
    entries: list[Header],
    stacked: Arrays,
    experiment: Experiment,
    symbols: Any,
    settings: Settings,
    kernel: KernelDistance | None,
) -> list[Snapshot]:
    """One trainer's snapshots."""
    require(all(np.isfinite(values).all() for values in stacked.values()))
    means, snapshots = stacked.pop("means"), []
    require(means.dtype == np.float32)
    require(list(symbols[: len(experiment.symbols)]) == experiment.symbols)

    def scores(part: str, data: Dataset) -> Scores:
        predicted = arrays[part]
        require(predicted.shape == (len(data),) and predicted.dtype == np.int16)
        require(predicted.min() >= 0 and predicted.max() < len(experiment.train.classes))
        return Scores(predicted, *map(float, entry[part]))

    for index, entry in enumerate(entries):
        arrays = {key: values[index].copy() for key, values in stacked.items()}
        dissimilarity = kernel or _alignment(arrays, symbols, settings)
        model = _model(dissimilarity, arrays, entry["reach"], experiment.landmarks)
        require(np.array_equal(model.prototype_classes, experiment.task.prototype_labels))
        require((model.coefficients.shape, model.coefficients.dtype) == (means.shape, means.dtype))
        require(set(entry["settings"]) <= set(LIVE) and entry["scale"] > 0)
        snapshot = Snapshot(
            int(entry["epoch"]),
            model,
            float(entry["cost"]),
            scores("train", experiment.train),
            scores("test", experiment.test) if experiment.test else None,
            settings.replace(**entry["settings"]),
            experiment,
            Prototypes(
                model.coefficients, means, Settings(prototype_prior=entry["prior"]).prototype_prior
            ),
            _descent(arrays, int(entry["steps"])) if entry["steps"] else None,
            experiment.loss(entry["scale"]),
            bool(entry["held_out"]),
        )
        snapshots.append(snapshot)
    return snapshots


def _descent(arrays: Arrays, steps: int) -> Descent:
    costs, moments, like = arrays["smooth_costs"], arrays["moments"], Descent.start(arrays["costs"])
    require(costs.shape == like.costs.shape and moments.shape == like.moments.shape and steps > 0)
    require(moments[2].min() >= 0)
    return Descent(costs, moments, steps)
