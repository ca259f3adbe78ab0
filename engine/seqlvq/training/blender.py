"""Training a blend, on top of a run on alignment alone.

The costs learn in that run. Under the blend's own loss they would only make up for what the kernels
miss, and no longer say which symbols are alike.
"""

from dataclasses import replace

from ..lvq.prototypes import Prototypes
from ..lvq.weights import Weights
from . import start
from .blend import HMM_VALUES, START
from .blend_tables import BlendTables, KernelTables
from .scoring import scored
from .snapshot import Blending, Snapshot
from .tables import Tables

JUDGE_PRIOR_AT = 4  # the epoch, by which the weights are far from those that it was judged on
CONTRASTS = (1.0, 0.5, 0.25, 0.12, 0.06)


class Blender:
    """Each method takes an epoch on alignment alone with its tables, and gives the blend's."""

    def __init__(self) -> None:
        self._kernels: KernelTables | None = None

    def start(self, aligned: Snapshot, plain: Tables) -> Snapshot:
        from ..kernels.blended import BlendedKernels, fit_hmm  # brings in scikit-learn

        landmarks, n_jobs = plain.experiment.landmarks.sequences, plain.n_jobs
        kernels = BlendedKernels(landmarks, fit_hmm(landmarks, HMM_VALUES, n_jobs), n_jobs)
        self._kernels = KernelTables(plain.experiment, kernels, n_jobs)
        weights = Weights.start(START)
        tables = BlendTables.of(plain, self._kernels, weights.values)
        prototypes = start.prototypes_on(tables.space, aligned.settings)
        return _snapshot(aligned, tables, prototypes, weights.step(tables.gradient(prototypes)))

    def step(self, last: Snapshot, aligned: Snapshot, plain: Tables) -> Snapshot:
        """The prototypes follow the new costs and weights, and then give the weights' next step."""
        assert last.blending
        settings, weights, prototypes = last.settings, last.blending.weights, last.prototypes
        tables = BlendTables.of(plain, self._kernels_of(last, plain), weights.values)
        if aligned.epoch == JUDGE_PRIOR_AT:
            prototypes = replace(prototypes, prior=settings.prototype_prior)
        if prototypes.prior is None and settings.prototype_update == "batch":
            prototypes = _with_judged_contrast(prototypes, tables)
        prototypes = tables.moved(prototypes, settings, settings.generator(aligned.epoch))
        return _snapshot(aligned, tables, prototypes, weights.step(tables.gradient(prototypes)))

    def rescored(self, last: Snapshot, aligned: Snapshot, plain: Tables) -> Snapshot:
        """`last` under costs that were edited."""
        assert last.blending and last.model.blend
        tables = BlendTables.of(plain, self._kernels_of(last, plain), last.model.blend.weights)
        return _snapshot(aligned, tables, last.prototypes, last.blending.weights)

    def _kernels_of(self, last: Snapshot, plain: Tables) -> KernelTables:
        assert last.model.blend
        if self._kernels is None:
            self._kernels = KernelTables(last.experiment, last.model.blend.kernels, plain.n_jobs)
        return self._kernels


def _with_judged_contrast(prototypes: Prototypes, tables: Tables) -> Prototypes:
    """On noisy data even the class means are too sure, so the prior's centres draw together."""

    def cost(tried: Prototypes) -> float:
        return tables.space.cost(tables.held_out_distances(tried.centres))[0]

    return min((replace(prototypes, contrast=contrast) for contrast in CONTRASTS), key=cost)


def _snapshot(
    aligned: Snapshot, tables: Tables, prototypes: Prototypes, weights: Weights
) -> Snapshot:
    blended = scored(aligned.epoch, tables, prototypes, None, aligned.settings)
    return replace(blended, blending=Blending(aligned, weights))
