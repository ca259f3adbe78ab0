"""Fits kernels on one split's training data, and measures them on a sample. All of it is slow."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import Dataset, Settings, kernels
from seqlvq.layout import Sample, shown_rows

from .kernel_choice import KernelChoice

if TYPE_CHECKING:
    from seqlvq import Dissimilarity, Snapshot
    from seqlvq.kernels import HMM, Kernel, Spectrum

MOST_SYMBOLS = 200_000  # that a model is fitted on
SVM_ROWS, SVM_SYMBOLS = 1000, 40_000  # the most that an SVM learns from, or is tested on


@dataclass(frozen=True, eq=False)
class Measures:
    """What one similarity makes of the sample."""

    matrix: np.ndarray
    accuracy: float | None  # of an SVM; None without test data
    target_alignment: float
    spectrum: Spectrum
    hmm: HMM | None = None
    trust: float | None = None

    def __post_init__(self) -> None:
        self.matrix.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """The measures for `key`, a kernel or an alignment's costs, or why there are none."""

    name: str
    bench: Bench
    key: Any
    measures: Measures | None
    problem: str = ""
    snapshot: Snapshot | None = None  # whose alignment was measured


@dataclass(frozen=True, eq=False)
class Bench:
    """A split, and the samples of it on which similarities are shown and measured."""

    train: Dataset
    test: Dataset | None
    soft: bool  # soft alignment is slower, and gets a smaller sample

    @classmethod
    def of(cls, train: Dataset, test: Dataset | None, settings: Settings) -> Bench:
        return cls(train, test, bool(settings.beta))

    @cached_property
    def shared(self) -> int:
        """How many test sequences are in training too, as after a split by row."""
        return self.test.count_shared(self.train) if self.test else 0

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.train, self.train.classes, shown_rows(self.train, self.soft))

    @cached_property
    def svm_train(self) -> Dataset:
        """As far as it is quick, all that the run learns from, so that the two can be compared."""
        whole = len(self.sample.rows) == len(self.train)
        return self.sample.data if whole else self._affordable(self.train)

    @cached_property
    def svm_test(self) -> Dataset | None:
        return self.test and self._affordable(self.test)

    def _affordable(self, data: Dataset) -> Dataset:
        """A plain random sample, which keeps the shares of the classes."""
        quick = 0 if self.soft else min(_rows_within(SVM_SYMBOLS, self.train), SVM_ROWS)
        most = max(quick, shown_rows(self.train, self.soft))
        if len(data) <= most:
            return data
        return data.take(np.random.default_rng(0).permutation(len(data))[:most])

    @cached_property
    def pool(self) -> Sample:
        """The training rows on which models are fitted, among them those of `sample`."""
        train, shown = self.train, len(self.sample.rows)
        affordable = _rows_within(MOST_SYMBOLS, train)
        return Sample.of(train, train.classes, max(shown, min(affordable, 10 * shown)))

    def measure_alignment(
        self, alignment: Dissimilarity, level: Callable[[np.ndarray], np.ndarray]
    ) -> Measures:
        """The double-centred distances, which `level` levels off as a model's saturation does."""

        def similarities(rows: Dataset, columns: Dataset) -> np.ndarray:
            classes = columns.label_codes(self.train.classes)
            plain = alignment.distances(rows.sequences, columns.sequences, classes)
            table = level(plain).astype(float)
            return -(table + table.T) / 4 if rows is columns else -table / 2

        return self.measure(similarities, centred=True)

    def measure(
        self, similarities: Callable[[Dataset, Dataset], np.ndarray], centred: bool = False
    ) -> Measures:
        sample, train, test = self.sample.data, self.svm_train, self.svm_test
        matrix, accuracy = similarities(sample, sample), None
        if test:
            known = matrix if train is sample else similarities(train, train)
            new = similarities(test, train)
            accuracy = kernels.svm_accuracy(known, train.labels, new, test.labels)
        if centred:
            matrix = seqlvq.double_centre(-2 * matrix)
        agreement = kernels.target_alignment(matrix, sample.labels)
        return Measures(matrix, accuracy, agreement, kernels.spectrum(matrix))


def _rows_within(symbols: int, data: Dataset) -> int:
    return symbols * len(data) // (1 + sum(map(len, data.sequences)))


class Fits:
    """Keeps the last HMM and the last kernel of each kind, so that a small change costs little."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._hmm: tuple[Any, HMM] | None = None
        self._kernels: dict[str, tuple[KernelChoice, Kernel]] = {}

    def hmm(self, choice: KernelChoice) -> HMM:
        options, pool = choice.options, self.bench.pool.data.sequences
        shape, steps = (options.n_states, options.topology), options.em_steps
        known, hmm = self._hmm or (None, None)
        if hmm and known == (shape, steps):
            return hmm
        if steps is None:
            hmm = kernels.HMM(*shape).fit(pool)
        elif hmm and known and known[0] == shape and hmm.n_iter_ <= steps:
            hmm = copy.copy(hmm).step_to(steps)
        else:
            hmm = kernels.HMM(*shape).start(pool).step_to(steps)
        self._hmm = (shape, steps), hmm
        return hmm

    def kernel(self, choice: KernelChoice) -> Kernel:
        """The fitted kernel; `choice` comes from `KernelChoice.only`."""
        bench, trust = self.bench, choice.options.trust
        known, kernel = self._kernels.get(choice.name, (None, None))
        if kernel and known == choice:
            return kernel
        if kernel and known and known.with_options(trust=trust) == choice:
            kernel = kernel.with_trust(trust and min(trust, len(bench.pool.rows)))
        else:
            hmm = self.hmm(choice) if "em_steps" in choice.heeded else None
            others = np.setdiff1d(bench.pool.rows, bench.sample.rows)
            unlabelled = [bench.train.sequences[row] for row in others]
            kernel = choice.make(hmm=hmm).for_size(len(bench.pool.rows))
            kernel.fit(bench.sample.data.sequences, unlabelled=unlabelled)
        self._kernels[choice.name] = choice, kernel
        return kernel

    def measure(self, choice: KernelChoice) -> Measures:
        kernel = self.kernel(choice)
        measures = self.bench.measure(lambda xs, ys: kernel.matrix(xs.sequences, ys.sequences))
        hmm, trust = getattr(kernel, "hmm_", None), getattr(kernel, "trust_", None)
        return replace(measures, hmm=hmm, trust=trust)
