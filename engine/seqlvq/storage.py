"""The model file: a zip of one JSON header and plain arrays. docs/model-file.md has the format."""

import io
import json
import os
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from . import limits
from .alignment.costs import Costs
from .data.dataset import Dataset
from .errors import InputError
from .lvq.descent import Descent
from .lvq.metric import Metric, Saturation
from .model import Model
from .run import CURVES, Change, Run
from .settings import LIVE, Settings
from .snapshot import Scores, Snapshot

FORMAT, VERSION = "seqlvq", 1
Source = str | os.PathLike[str] | bytes
Arrays = dict[str, np.ndarray]


def model_bytes(model: Model, settings: Settings, epochs: int) -> bytes:
    """A file with all that prediction needs."""
    return _pack(*_describe_model(model, settings, epochs))


def run_bytes(run: Run) -> bytes:
    """A model file for the run's last epoch, with all that it takes to go on."""
    frames = list(run.frames.values())
    last, trainer = frames[-1][0], run.trainer
    header, arrays = _describe_model(last.model, last.settings, last.epoch)
    header["run"] = {
        "train": _describe_data(trainer.train),
        "test": trainer.test and _describe_data(trainer.test),
        "settings": _describe_settings(run.start_settings),
        "changes": [vars(change) for change in run.changes if change.epoch <= last.epoch],
        "notes": run.notes,
        "snapshots": [list(map(_describe_snapshot, track)) for track in zip(*frames, strict=True)],
    }
    arrays["run/landmarks"] = trainer.task.landmarks
    arrays["run/curves"] = np.column_stack(list(run.curves.values()))[: last.epoch + 1]
    for index, track in enumerate(zip(*frames, strict=True)):
        parts = list(map(_snapshot_arrays, track))
        arrays[f"run/{index}/means"] = track[0].means
        arrays |= {f"run/{index}/{key}": np.stack([p[key] for p in parts]) for key in parts[0]}
    return _pack(header, arrays)


def read_model(source: Source) -> tuple[Model, Settings, int]:
    """The model in a file, with the settings and the number of epochs that made it."""
    with _opened(source, "model/") as (header, arrays):
        saved, settings = header["model"], _settings(header["model"]["settings"])
        landmarks = Dataset(**saved["landmarks"])
        arrays = _under("model/", arrays)
        model = _model(arrays, saved["symbols"], saved["reach"], settings.beta, landmarks)
        return model, settings, int(saved["epochs"])


def read_notes(source: Source) -> dict[str, Any]:
    """The `Run.notes` in a file, without loading the run; empty if it holds only a model."""
    with _opened(source, "header") as (header, _):
        return dict(header.get("run", {}).get("notes", {}))


def load_run(source: Source, n_jobs: int | None = None) -> Run:
    """The run in a file (a path, or the file's bytes), ready to go on where it stopped."""
    with _opened(source, "run/") as (header, arrays):
        if "run" not in header:
            raise InputError("it holds a model for prediction, but no run to go on with.")
        saved, rows = header["run"], arrays["run/landmarks"]
        train, test = Dataset(**saved["train"]), saved["test"] and Dataset(**saved["test"])
        _require(rows.dtype == np.int64 and np.array_equal(rows, np.unique(rows.clip(0))))
        _require(len(train.take(rows).classes) == len(train.classes))
        settings, baseline = _settings(saved["settings"]), len(saved["snapshots"]) > 1
        run = Run(train, test, settings, baseline=baseline, landmark_rows=rows, n_jobs=n_jobs)
        tracks = [
            _track(entries, _under(f"run/{index}/", arrays), trainer.snapshot)
            for index, (entries, trainer) in enumerate(
                zip(saved["snapshots"], run.trainers, strict=True)
            )
        ]
        run.frames = {frame[0].epoch: frame for frame in zip(*tracks, strict=True)}
        _require(0 in run.frames)
        _require(arrays["run/curves"].shape == (run.snapshot.epoch + 1, len(CURVES)))
        run.rows = array("d", arrays["run/curves"].ravel())
        run.changes = tuple(Change(**change) for change in saved["changes"])
        _require(all(change.method in ("change", "edit_cost") for change in run.changes))
        run.notes = dict(saved["notes"])
        run.rewind(run.snapshot.epoch)
        return run


def _pack(header: dict[str, Any], arrays: Arrays) -> bytes:
    text = json.dumps({"format": FORMAT, "version": VERSION} | header)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", text)
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, values, allow_pickle=False)
    return buffer.getvalue()


@contextmanager
def _opened(source: Source, prefix: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The header and the arrays under `prefix`. Whatever then fails is blamed on the file."""
    name = "The file" if isinstance(source, bytes) else Path(source).name
    limit = limits.UPLOAD_BYTES * 4 if isinstance(source, bytes) else limits.MODEL_BYTES
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                limits.check(size, limit, "unpacked bytes", "Save a smaller run.")
                header = json.loads(archive.read("header.json"))
                _require(header["format"] == FORMAT)
                if header["version"] > VERSION:
                    raise InputError(
                        f"its format is version {header['version']}, and this seqlvq reads "
                        f"version {VERSION}. Upgrade seqlvq."
                    )
                arrays = {
                    member.removesuffix(".npy"): np.load(io.BytesIO(archive.read(member)))
                    for member in archive.namelist()
                    if member.startswith(prefix) and member.endswith(".npy")
                }
            yield header, arrays
        except InputError as error:
            raise InputError(f"{name} cannot be loaded: {error}") from None
        except _DAMAGE as error:
            raise InputError(f"{name} is damaged, or is not a seqlvq model file.") from error


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
)


def _require(condition: Any) -> None:
    # The compiled kernels check no bounds, so nothing of the wrong shape may reach them.
    if not condition:
        raise ValueError("the parts of the file do not fit together")


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def _describe_data(data: Dataset) -> dict[str, Any]:
    plain = {key: getattr(data, key) for key in ("sequences", "ids", "name", "simulated")}
    return plain | {"labels": data.labels.tolist(), "alphabet": list(data.alphabet)}


def _describe_settings(settings: Settings) -> dict[str, Any]:
    values, given = settings.values(), settings.start_costs
    if given is not None:
        values["start_costs"] = {"alphabet": list(given.alphabet), "matrix": given.matrix.tolist()}
    return values


def _settings(values: dict[str, Any]) -> Settings:
    given = values["start_costs"]
    return Settings(**values | {"start_costs": given and Costs(**given)})


def _describe_model(model: Model, settings: Settings, epochs: int) -> tuple[dict[str, Any], Arrays]:
    if model.metric.kernel is not None:
        raise InputError("A run on a kernel cannot be saved; model files hold alignment costs.")
    saved = {
        "landmarks": _describe_data(model.landmarks),
        "symbols": list(model.metric.costs[0].alphabet),
        "reach": model.saturation.reach,
        "settings": _describe_settings(settings),
        "epochs": epochs,
    }
    return {"model": saved}, {f"model/{key}": a for key, a in _model_arrays(model).items()}


def _model_arrays(model: Model) -> Arrays:
    names = "coefficients", "spreads", "prototype_classes", "exemplars"
    return {name: getattr(model, name) for name in names} | {"costs": model.metric.matrices}


def _model(arrays: Arrays, symbols: Any, reach: Any, beta: Any, landmarks: Dataset) -> Model:
    coefficients, spreads = arrays["coefficients"], arrays["spreads"]
    classes, exemplars = arrays["prototype_classes"], arrays["exemplars"]
    count = len(landmarks.classes)
    _require(coefficients.shape == (len(landmarks), len(classes)) and count > 1)
    _require(spreads.shape == classes.shape == exemplars.shape[:-1])
    _require(np.isfinite(coefficients).all() and np.isfinite(spreads).all())
    _require(classes.dtype == exemplars.dtype == np.int64 and (np.diff(classes) >= 0).all())
    _require(np.array_equal(np.unique(classes), np.arange(count)))
    _require(exemplars.min() >= 0 and exemplars.max() < len(landmarks))
    _require(len(arrays["costs"]) in (1, count) and (reach is None or reach > 0))
    metric = Metric(tuple(Costs(symbols, matrix) for matrix in arrays["costs"]), beta)
    return Model(metric, Saturation(reach), landmarks, coefficients, spreads, classes, exemplars)


def _describe_snapshot(snapshot: Snapshot) -> dict[str, Any]:
    scores = {
        part: [found.accuracy, found.balanced_accuracy, found.majority_rate]
        for part in ("train", "test")
        if (found := getattr(snapshot, part))
    }
    settings = snapshot.settings
    return scores | {
        "epoch": snapshot.epoch,
        "cost": snapshot.cost,
        "reach": snapshot.model.saturation.reach,
        "steps": snapshot.descent.steps,
        "settings": {name: getattr(settings, name) for name in LIVE},
    }


def _snapshot_arrays(snapshot: Snapshot) -> Arrays:
    descent = {"smooth_costs": snapshot.descent.costs, "moments": snapshot.descent.moments}
    scores = {"train": snapshot.train, "test": snapshot.test}
    predicted = {part: found.predicted for part, found in scores.items() if found}
    return _model_arrays(snapshot.model) | descent | predicted


def _track(entries: list[dict[str, Any]], stacked: Arrays, fresh: Snapshot) -> list[Snapshot]:
    """One trainer's snapshots. Each must be shaped like the `fresh` one that it has just made."""
    means, like, template = stacked.pop("means"), fresh.model, _snapshot_arrays(fresh)
    _require((means.shape, means.dtype) == (fresh.means.shape, fresh.means.dtype))
    for key, part in template.items():
        _require((stacked[key].shape[1:], stacked[key].dtype) == (part.shape, part.dtype))
    snapshots = []
    for index, entry in enumerate(entries):
        arrays = {key: stacked[key][index].copy() for key in template}
        symbols = like.metric.costs[0].alphabet
        model = _model(arrays, symbols, entry["reach"], like.metric.beta, like.landmarks)
        train = Scores(arrays["train"], *entry["train"])
        test = fresh.test and Scores(arrays["test"], *entry["test"])
        descent = Descent(arrays["smooth_costs"], arrays["moments"], int(entry["steps"]))
        _require(set(entry["settings"]) <= set(LIVE))
        settings = tuple(fresh.settings.replace(**entry["settings"]).changed().items())
        scored = int(entry["epoch"]), model, float(entry["cost"]), train, test
        snapshots.append(Snapshot(*scored, fresh.alphabet, means, descent, settings))
    return snapshots
