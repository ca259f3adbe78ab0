"""A fitted kernel as part of a model file.

What fitting found by iteration or by chance is stored. The rest follows from it by formula.
"""

from dataclasses import asdict

import numpy as np

from .. import kernels
from ..data.alphabet import Alphabet, Symbols
from ..kernels.base import Kernel
from ..kernels.hmm import HMM
from ..kernels.probabilities import Probabilities
from .model_file import Arrays, Header, require

_KINDS = {kind.class_name for kind in kernels.KERNELS.values()}


def describe_kernel(kernel: Kernel) -> tuple[Header, Arrays]:
    header = {
        "class": type(kernel).__name__,
        "parameters": kernel.plain_parameters(),
        "sequences": kernel.sequences_,
        "unlabelled": kernel.unlabelled_,
        "hmm": None,
    }
    arrays = kernel.choices()
    if hmm := getattr(kernel, "hmm_", None):
        header["hmm"], probabilities = describe_hmm(hmm)
        arrays |= probabilities
    return header, arrays


def restore_kernel(header: Header, arrays: Arrays) -> Kernel:
    require(header["class"] in _KINDS and all(np.isfinite(a).all() for a in arrays.values()))
    kernel = getattr(kernels, header["class"])(**header["parameters"])
    if saved := header["hmm"]:
        kernel.hmm = restore_hmm(saved, arrays, header["sequences"] + header["unlabelled"])
    return kernel.restore(header["sequences"], header["unlabelled"], arrays)


def describe_hmm(hmm: HMM) -> tuple[Header, Arrays]:
    probabilities = asdict(hmm.model_)
    header = {
        "parameters": hmm.plain_parameters(),
        "symbols": list(hmm.alphabet_),
        "topology": probabilities.pop("topology"),
        "history": hmm.history_,
    }
    return header, probabilities


def restore_hmm(header: Header, arrays: Arrays, sequences: list[Symbols]) -> HMM:
    start, moves, emissions = parts = [arrays[key] for key in ("start", "moves", "emissions")]
    require(all(np.isfinite(part).all() for part in parts))
    require(start.shape == moves.shape[1:] and start.ndim == 1)
    require(emissions.shape == (len(header["symbols"]), len(start)))
    require(len(moves) == len(start) or (header["topology"] != "ergodic" and len(moves) <= 8))
    model = Probabilities(start, moves, emissions, header["topology"])
    hmm = HMM(**header["parameters"])
    return hmm.restore(model, Alphabet(header["symbols"]), sequences, header["history"])
