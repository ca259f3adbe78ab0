"""The model file: a zip of one JSON header and plain arrays. docs/model-file.md has the format."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError

FORMAT, VERSION = "seqlvq", 4
PathOrBytes = str | os.PathLike[str] | bytes
Header = dict[str, Any]
Arrays = dict[str, np.ndarray]

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
)


def pack(header: Header, arrays: Arrays) -> bytes:
    text = json.dumps({"format": FORMAT, "version": VERSION} | header)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", text)
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, values, allow_pickle=False)
    return buffer.getvalue()


@contextmanager
def opened(source: PathOrBytes, *prefixes: str) -> Iterator[tuple[Header, Arrays]]:
    """The header, in the current version, and the arrays under `prefixes`.

    Whatever then fails is blamed on the file.
    """
    name = "The file" if isinstance(source, bytes) else Path(source).name
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                limits.check(size, limits.MODEL_BYTES, "unpacked bytes", "Save a smaller run.")
                limits.request(4 * size, "Save a smaller run.")  # as it becomes snapshots
                header = json.loads(archive.read("header.json"))
                _check_version(header)
                arrays = {
                    member.removesuffix(".npy"): np.load(io.BytesIO(archive.read(member)))
                    for member in archive.namelist()
                    if member.startswith(prefixes) and member.endswith(".npy")
                }
            _upgrade(header, arrays)
            yield header, arrays
        except InputError as error:
            raise InputError(f"{name} cannot be loaded: ", *error.args) from None
        except _DAMAGE as error:
            raise InputError(f"{name} is damaged, or is not a seqlvq model file.") from error


def require(condition: Any) -> None:
    # The compiled code checks no bounds, so nothing of the wrong shape may reach it.
    if not condition:
        raise ValueError("the parts of the file do not fit together")


def under(prefix: str, arrays: Arrays) -> Arrays:
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + key: array for key, array in arrays.items()}


def _check_version(header: Header) -> None:
    require(header["format"] == FORMAT)
    if header["version"] > VERSION:
        raise InputError(
            f"its format is version {header['version']}, and this seqlvq reads "
            f"version {VERSION}. Upgrade seqlvq."
        )


def _upgrade(header: Header, arrays: Arrays) -> None:
    if header["version"] == 1:
        _upgrade_version_1(header)
    if header["version"] <= 2:
        _upgrade_version_2(header)
    if header["version"] <= 3:
        _upgrade_version_3(header, arrays)


def _upgrade_version_1(header: Header) -> None:
    """It knew no kernels, one shape of the cost and only given priors, and had another learner."""
    model, run = header["model"], header.get("run")
    model["kernel"], model["settings"]["squashing"] = None, "softplus"
    if run:
        run["settings"]["squashing"] = "softplus"
        run |= {"symbols": model["symbols"], "replay_from": model["epochs"]}
        for entry in (entry for track in run["snapshots"] for entry in track):
            entry |= {"scale": 1.0, "prior": run["settings"]["prototype_prior"], "held_out": False}


def _upgrade_version_2(header: Header) -> None:
    """It knew no blends."""
    header["model"]["blend"] = None
    for track in header.get("run", {}).get("snapshots", ()):
        for entry in track:
            entry["contrast"] = 1.0


def _upgrade_version_3(header: Header, arrays: Arrays) -> None:
    """Its alignment was global and not normalised, with no opening or extension to store."""
    for part in filter(None, (header["model"], header.get("run"))):
        part["settings"] |= {"alignment": "global", "normalise": False}
        part["start"] = {"kind": "global", "matrix": None, "reason": ""}
    if header["model"]["kernel"]:
        header["model"]["start"] = None
    for name, values in arrays.items():
        if name.endswith(("/costs", "/smooth_costs")):
            values = values.reshape(*values.shape[:-2], -1)
        elif not name.endswith("/moments"):
            continue
        arrays[name] = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, 2)])
