"""What a model puts into a model file, and how it comes back out of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..alignment.costs import CodedCosts, Costs
from ..data.dataset import Dataset
from ..io.model_file import Arrays, Header, PathOrBytes, opened, pack, prefixed, require, under
from ..lvq.saturation import Saturation
from .blend import BLEND_PARTS, Blend
from .dissimilarities import AlignmentCost, Dissimilarity, KernelDistance
from .model import EXEMPLARS, Model
from .settings import Settings
from .starting_costs import KINDS, Start, first_costs

Restore = Callable[[Arrays, Any], tuple[Dissimilarity, Saturation]]
"""Gives a model's measure from its arrays and its reach. The epochs of a run share one."""


def model_bytes(model: Model, settings: Settings, epochs: int) -> bytes:
    """A file with all that prediction needs."""
    return pack(*describe_model(model, settings, epochs))


def read_model(source: PathOrBytes) -> tuple[Model, Settings, int]:
    """The model in a file, with the settings and the number of epochs that made it."""
    with opened(source, "model/", "kernel/") as (header, arrays):
        saved = header["model"]
        settings, landmarks = restore_settings(saved["settings"]), Dataset(**saved["landmarks"])
        start = restore_start(saved, arrays.get("model/start"), saved["symbols"], settings)
        restore = restorer(saved, under("kernel/", arrays), start, settings)
        model = restore_model(restore, under("model/", arrays), saved["reach"], landmarks)
        return model, settings, int(saved["epochs"])


def describe_data(data: Dataset) -> Header:
    plain = {key: getattr(data, key) for key in ("sequences", "ids", "name", "simulated")}
    return plain | {"labels": data.labels.tolist(), "alphabet": list(data.alphabet)}


def describe_settings(settings: Settings) -> Header:
    values, given = settings.values(), settings.start_costs
    if given is not None:
        values["start_costs"] = given.as_keywords()
    return values


def restore_settings(values: Header) -> Settings:
    given = values["start_costs"]
    return Settings(**values | {"start_costs": given and Costs(**given)})


def describe_start(start: Start | None, prefix: str) -> tuple[Header, Arrays]:
    """The header's `symbols` and `start`, and the array of the starting costs."""
    if start is None:
        return {"start": None}, {}
    saved = {"kind": start.kind, "matrix": start.matrix, "reason": start.reason}
    arrays = {f"{prefix}start": start.costs.values}
    return {"symbols": list(start.costs.alphabet), "start": saved}, arrays


def restore_start(
    saved: Header, values: np.ndarray | None, used: list[str], settings: Settings
) -> Start | None:
    """Files before version 4 have no `values`; they started as their settings say."""
    if (start := saved["start"]) is None:
        return None
    require(start["kind"] in KINDS and isinstance(start["reason"], str))
    if values is None:
        return Start(costs=first_costs(used, settings), **start)
    return Start(costs=Costs(saved["symbols"], *CodedCosts.of(values)), **start)


def describe_model(model: Model, settings: Settings, epochs: int) -> tuple[Header, Arrays]:
    saved: Header = {
        "landmarks": describe_data(model.landmarks),
        "symbols": list(model.symbols),
        "kernel": None,
        "blend": None,
        "reach": reach_of(model),
        "settings": describe_settings(settings),
        "epochs": epochs,
    }
    fitted: Arrays = {}
    if model.kernel is not None:
        from ..io.kernel_file import describe_kernel  # brings in scikit-learn

        saved["kernel"], fitted = describe_kernel(model.kernel)
    if model.blend:
        from ..io.kernel_file import describe_hmm

        saved["blend"], fitted = describe_hmm(model.blend.kernels.hmm)
    start, arrays = describe_start(None if model.kernel else model.alignment.start, "model/")
    arrays |= prefixed("model/", model_arrays(model)) | prefixed("kernel/", fitted)
    return {"model": saved | start}, arrays


def reach_of(model: Model) -> float | None:
    """A blend levels off only its alignment."""
    return (model.blend or model).saturation.reach


def model_arrays(model: Model) -> Arrays:
    names = "coefficients", "spreads", "prototype_classes", "exemplars"
    arrays = {name: getattr(model, name) for name in names}
    if model.kernel is None:
        arrays["costs"] = model.alignment.parameters
    if blend := model.blend:
        arrays["parts"] = np.array([blend.weights, blend.means, blend.deviations])
    return arrays


def restorer(saved: Header, fitted: Arrays, start: Start | None, settings: Settings) -> Restore:
    """For the model that `saved` describes: on a kernel, on a blend, or on alignment alone."""
    require(bool(saved["blend"]) == settings.blend)
    if saved["kernel"]:
        from ..io.kernel_file import restore_kernel

        distance = KernelDistance(restore_kernel(saved["kernel"], fitted))
        return lambda arrays, reach: (distance, Saturation(reach))
    aligned = alignment_restorer(start, settings)
    if not saved["blend"]:
        return aligned

    from ..io.kernel_file import restore_hmm
    from ..kernels.blended import BlendedKernels

    landmarks = Dataset(**saved["landmarks"]).sequences
    kernels = BlendedKernels(landmarks, restore_hmm(saved["blend"], fitted, landmarks))

    def blended(arrays: Arrays, reach: Any) -> tuple[Blend, Saturation]:
        parts = arrays["parts"]
        require(parts.shape == (3, len(BLEND_PARTS)) and np.isfinite(parts).all())
        require(parts[:2].min() > 0 and parts[2].min() >= 0)
        return Blend(*aligned(arrays, reach), kernels, *parts), Saturation(None)

    return blended


def alignment_restorer(
    start: Start | None, settings: Settings
) -> Callable[[Arrays, Any], tuple[AlignmentCost, Saturation]]:
    def aligned(arrays: Arrays, reach: Any) -> tuple[AlignmentCost, Saturation]:
        require(len(arrays["costs"]) in (1, arrays["prototype_classes"].max() + 1))
        if start is None:
            raise ValueError("the alignment has no start")
        costs = tuple(map(start.costs.with_values, arrays["costs"]))
        return AlignmentCost(costs, start, settings.beta, settings.normalise), Saturation(reach)

    return aligned


def restore_model(restore: Restore, arrays: Arrays, reach: Any, landmarks: Dataset) -> Model:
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
    return Model(*restore(arrays, reach), landmarks, coefficients, spreads, classes, exemplars)
