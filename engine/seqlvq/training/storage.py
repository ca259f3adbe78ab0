"""What a run puts into a model file beside its model, and how it comes back out of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..io.model_file import Arrays, Header, PathOrBytes, opened, pack, prefixed, require, under
from ..lvq.descent import Descent
from ..lvq.prototypes import Prototypes
from ..lvq.weights import Weights
from .blend import BLEND_PARTS
from .experiment import Experiment
from .history import CURVES, Change, History
from .model_storage import (
    Restore,
    alignment_restorer,
    describe_data,
    describe_model,
    describe_settings,
    describe_start,
    model_arrays,
    reach_of,
    restore_model,
    restore_settings,
    restore_start,
    restorer,
)
from .settings import LIVE, Settings
from .snapshot import Blending, Scores, Snapshot
from .starting_costs import Start


def history_bytes(history: History, notes: dict[str, Any]) -> bytes:
    """A model file for the last epoch, with all that it takes to go on."""
    last, tracks = history.last, list(zip(*history.frames, strict=True))
    limits.request(sum(s.nbytes for track in tracks for s in track), "Close other tabs.")
    if last.blending:  # the learner on alignment alone is stored as one more track
        tracks.append(tuple(snapshot.unblended for snapshot in tracks[0]))
    header, arrays = describe_model(last.model, last.settings, last.epoch)
    start, start_costs = describe_start(history.start, "run/")
    header["run"] = start | {
        "train": describe_data(history.train),
        "test": history.test and describe_data(history.test),
        "settings": describe_settings(history.start_settings),
        "changes": [vars(c) | {"arguments": dict(c.arguments)} for c in history.changes],
        "replay_from": history.replay_from,
        "notes": notes,
        "snapshots": [list(map(_describe_snapshot, track)) for track in tracks],
    }
    arrays |= {"run/landmarks": history.experiment.task.landmarks, "run/curves": history.rows}
    arrays |= start_costs
    for index, track in enumerate(tracks):
        parts = list(map(_snapshot_arrays, track))
        stacked = {key: np.stack([part[key] for part in parts]) for key in parts[0]}
        arrays |= prefixed(f"run/{index}/", stacked | {"means": track[0].prototypes.means})
    return pack(header, arrays)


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
        settings = restore_settings(saved["settings"])
        experiment = Experiment.of(train, test, settings, rows)
        used = experiment.symbols
        start = restore_start(saved, arrays.get("run/start"), used, settings)
        require(start is None or list(start.costs.alphabet)[: len(used)] == used)
        restore = restorer(header["model"], under("kernel/", arrays), start, settings)
        tracks = _tracks(saved["snapshots"], arrays, experiment, settings, start, restore)
        changes = tuple(Change(**change) for change in saved["changes"])
        require(all(change.method in ("change", "edit_cost", "edit_affine") for change in changes))
        frames = tuple(zip(*tracks, strict=True))
        history = History(
            settings, frames, arrays["run/curves"], changes, int(saved["replay_from"])
        )
        epochs = [snapshot.epoch for snapshot in history.snapshots]
        require(epochs[0] == 0 and epochs == sorted(set(epochs)))
        require(history.rows.shape == (epochs[-1] + 1, len(CURVES)))
        return history, dict(saved["notes"])


def _describe_snapshot(snapshot: Snapshot) -> Header:
    scores = {
        part: [found.accuracy, found.balanced_accuracy, found.majority_rate]
        for part in ("train", "test")
        if (found := getattr(snapshot, part))
    }
    return scores | {
        "epoch": snapshot.epoch,
        "cost": snapshot.cost,
        "reach": reach_of(snapshot.model),
        "scale": snapshot.loss.scale,
        "prior": snapshot.prototypes.prior,
        "contrast": snapshot.prototypes.contrast,
        "held_out": snapshot.held_out,
        "steps": snapshot.descent.steps if snapshot.descent else 0,
        "settings": {name: getattr(snapshot.settings, name) for name in LIVE},
    }


def _snapshot_arrays(snapshot: Snapshot) -> Arrays:
    arrays = model_arrays(snapshot.model) | {"train": snapshot.train.predicted}
    if snapshot.test:
        arrays["test"] = snapshot.test.predicted
    if blending := snapshot.blending:
        arrays["next"] = np.vstack([blending.weights.values, blending.weights.moments])
    elif snapshot.settings.rule == "gradient":
        descent = snapshot.descent or Descent.start(arrays["costs"].copy())
        arrays |= {"smooth_costs": descent.costs, "moments": descent.moments}
    return arrays


def _tracks(
    entries: list[list[Header]],
    arrays: Arrays,
    experiment: Experiment,
    settings: Settings,
    start: Start | None,
    restore: Restore,
) -> list[list[Snapshot]]:
    """The learner's snapshots, and those of the fixed-costs run if there is one."""

    def track(index: int, settings: Settings, restore: Restore) -> list[Snapshot]:
        return _track(entries[index], under(f"run/{index}/", arrays), experiment, settings, restore)

    learner, count = track(0, settings, restore), len(entries)
    aligned = alignment_restorer(start, settings)
    if settings.blend:
        count -= 1
        parts = zip(learner, track(count, settings, aligned), arrays["run/0/next"], strict=True)
        learner = [_with_blending(*one) for one in parts]
    require(count in (1, 2))
    return [learner] if count == 1 else [learner, track(1, settings.with_fixed_costs(), aligned)]


def _with_blending(snapshot: Snapshot, aligned: Snapshot, weights: np.ndarray) -> Snapshot:
    require(weights.shape == (3, len(BLEND_PARTS)) and aligned.epoch == snapshot.epoch)
    require(weights[0].min() > 0 and weights[2].min() >= 0)
    coming = Weights(weights[0], weights[1:], snapshot.epoch + 1)
    return replace(snapshot, blending=Blending(aligned, coming))


def _track(
    entries: list[Header],
    stacked: Arrays,
    experiment: Experiment,
    settings: Settings,
    restore: Restore,
) -> list[Snapshot]:
    """One trainer's snapshots."""
    require(all(np.isfinite(values).all() for values in stacked.values()))
    means, snapshots = stacked.pop("means"), []
    require(means.dtype == np.float32)

    def scores(part: str, data: Dataset) -> Scores:
        predicted = arrays[part]
        require(predicted.shape == (len(data),) and predicted.dtype == np.int16)
        require(predicted.min() >= 0 and predicted.max() < len(experiment.train.classes))
        return Scores(predicted, *map(float, entry[part]))

    for index, entry in enumerate(entries):
        arrays = {key: values[index].copy() for key, values in stacked.items()}
        model = restore_model(restore, arrays, entry["reach"], experiment.landmarks)
        require(np.array_equal(model.prototype_classes, experiment.task.prototype_labels))
        require((model.coefficients.shape, model.coefficients.dtype) == (means.shape, means.dtype))
        require(set(entry["settings"]) <= set(LIVE) and entry["scale"] > 0)
        require(0 < entry["contrast"] <= 1)
        prior = Settings(prototype_prior=entry["prior"]).prototype_prior
        snapshot = Snapshot(
            int(entry["epoch"]),
            model,
            float(entry["cost"]),
            scores("train", experiment.train),
            scores("test", experiment.test) if experiment.test else None,
            settings.replace(**entry["settings"]),
            experiment,
            Prototypes(model.coefficients, means, prior, float(entry["contrast"])),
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
