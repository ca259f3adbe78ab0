"""How much time and memory training takes, estimated before anything is allocated."""

import math
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..alignment.gradient import WHOLE_TABLE_BYTES
from ..lvq.gradient import EPOCH
from ..threads import thread_count
from .blend import HMM_VALUES
from .experiment import Experiment
from .settings import Settings

# Times, in cells of a crisp alignment table.
SOFT_CELL = 50
_GRADIENT_CELL = 4
_HEBBIAN_CELL = 100  # one pair at a time, without vector lanes
_PROTOTYPE_ENTRY = 100  # for each distance, over all steps of an epoch


@dataclass(frozen=True)
class Demand:
    """The parts of an epoch, in cells of a crisp alignment table, and one trainer's bytes."""

    costs: float
    train_table: float
    prototypes: float
    test_table: float
    cost_entries: int  # in all scoring matrices
    held_bytes: int  # between epochs
    working_bytes: int  # on top of those, within an epoch

    @classmethod
    def of(
        cls, experiment: Experiment, settings: Settings, aligned: bool, n_jobs: int | None
    ) -> Demand:
        """Unless `aligned`, the distances come from a kernel, which has limits of its own."""
        train, test, landmarks = (
            np.array([len(sequence) for sequence in data.sequences] if data else [], float)
            for data in (experiment.train, experiment.test, experiment.landmarks)
        )
        cell = SOFT_CELL if aligned and settings.beta else 1
        pairs, distances = train.sum() * landmarks.sum(), len(train) * len(landmarks)
        rules = {
            "gradient": min(pairs, EPOCH.most_cells) * cell * _GRADIENT_CELL,
            "hebbian": 2 * train.sum() * landmarks.mean() * _HEBBIAN_CELL,
            "fixed": 0.0,
        }
        prototypes = len(experiment.task.prototype_labels)
        held, working = _table_bytes(len(train), len(test), len(landmarks), prototypes)
        given = settings.start_costs.alphabet if settings.start_costs else ()
        matrices = len(experiment.train.classes) if settings.per_class_costs else 1
        entries = matrices * (len({*experiment.symbols, *given}) + 1) ** 2
        if aligned:
            working += entries * (320 if settings.rule == "gradient" else 200)  # with their history
            working += 8 * min(distances, int(EPOCH.entries)) * settings.normalise  # its slopes
            longest = int(max(train.max(), test.max(initial=0)))
            working += _alignment_bytes(experiment, settings, longest, thread_count(n_jobs))
        if aligned and settings.blend:
            held += (
                _blend_bytes(len(train), len(test), landmarks) + 24 * len(landmarks) * prototypes
            )
            working += 8 * len(landmarks) * max(len(landmarks), 1024)  # a kernel matrix, in doubles
        return cls(
            rules[settings.rule],
            pairs * cell,
            distances * _PROTOTYPE_ENTRY * (1 + prototypes / 16),
            test.sum() * landmarks.sum() * cell,
            entries,
            held,
            working,
        )

    def check(self, trainers: int = 1) -> None:
        """Refuse what is too much for so many trainers, which take turns."""
        advice = "Use fewer landmarks, prototypes or rows, or shorter sequences."
        limits.claim(trainers * self.held_bytes + self.working_bytes, advice)

    def check_alignments(self) -> None:
        limits.check(self.cost_entries, limits.COSTS, "costs", "Use one matrix for all classes.")
        what = f"alignment cells in an epoch (a soft one counts as {SOFT_CELL})"
        advice = "Use fewer landmarks, or fewer or shorter sequences."
        limits.check(int(self.train_table + self.test_table), limits.EPOCH_CELLS, what, advice)


def _table_bytes(train: int, test: int, landmarks: int, prototypes: int) -> tuple[int, int]:
    """What a trainer holds and what it works in, for its distances and its prototypes."""
    coefficients = 4 * landmarks * prototypes
    tables = 4 * landmarks * (2 * train + test + landmarks * (landmarks < train))
    held = tables + 6 * coefficients + 8 * train * prototypes  # with the least history
    raw_table = 4 * landmarks * max(train // 2, test)
    partial_sums = coefficients * (train * landmarks // 2**21)
    search = 24 * coefficients + partial_sums + 24 * train * prototypes
    return held, max(raw_table, search) + 12 * min(train * landmarks, int(EPOCH.entries))


def _blend_bytes(train: int, test: int, landmarks: np.ndarray) -> int:
    """For the four kernels' tables and the sum, and for the features of landmarks this long."""
    symbols = int(landmarks.sum()) + 2 * len(landmarks)
    kmers = 8 * 48 * symbols  # of 8 lengths at each position
    hidden = 8 * min(512 * symbols, HMM_VALUES)
    return 5 * 4 * (train + test) * len(landmarks) + kmers + hidden


def _alignment_bytes(experiment: Experiment, settings: Settings, longest: int, threads: int) -> int:
    """For aligning the longest sequences."""
    symbols = len(experiment.symbols) + 1
    strips = 2 * math.isqrt(longest)
    if settings.beta:  # each row of a table has 128 bytes a position
        scratch = threads * 128 * longest * (2 * min(symbols, longest) + strips)
    else:
        if settings.alignment != "global":  # a small table is kept whole, and an edge is doubled
            strips = max(min(longest, WHOLE_TABLE_BYTES // (64 * longest)), 3 * strips // 2)
        scratch = min(threads, 8) * 64 * longest * strips
    return scratch + (8 * longest**2 if settings.rule == "hebbian" else 0)
