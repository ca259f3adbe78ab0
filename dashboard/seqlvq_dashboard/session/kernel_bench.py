"""Fits kernels on one split's training data, and measures them on a sample. All of it is slow."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import Dataset, Settings, kernels
from seqlvq.layout import Sample, shown_rows

from .kernel_choice import KernelChoice

if TYPE_CHECKING:
    from seqlvq import Dissimilarity
    from seqlvq.kernels import HMM, Kernel, Spectrum

MOST_SYMBOLS = 200_000  # that a model is fitted on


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
    def test_sample(self) -> Dataset | None:
        """A plain random sample, which leaves the accuracy unbiased."""
        test, most = self.test, shown_rows(self.train, self.soft)
        if test and len(test) > most:
            return test.take(np.random.default_rng(0).permutation(len(test))[:most])
        return test

    @cached_property
    def pool(self) -> Sample:
        """The training rows on which models are fitted, among them those of `sample`."""
        train, shown = self.train, len(self.sample.rows)
        affordable = MOST_SYMBOLS * len(train) // (1 + sum(map(len, train.sequences)))
        return Sample.of(train, train.classes, max(shown, min(affordable, 10 * shown)))

    def measure_alignment(self, alignment: Dissimilarity) -> Measures:
        """The double-centred distances."""
        sample, test = self.sample, self.test_sample

        def to_sample(data: Dataset) -> np.ndarray:
            table = alignment.distances(data.sequences, sample.data.sequences, sample.classes)
            return table.astype(float)

        known, new = to_sample(sample.data), None
        known = (known + known.T) / 2
        if test:  # centred on the training rows
            new = known.mean(axis=0) - to_sample(test)
            new = (new - new.mean(axis=1, keepdims=True)) / 2
        return self.measure(seqlvq.double_centre(known), new)

    def measure(self, matrix: np.ndarray, new: np.ndarray | None) -> Measures:
        labels, test = self.sample.data.labels, self.test_sample
        accuracy = kernels.svm_accuracy(matrix, labels, new, test.labels) if test else None
        agreement = kernels.target_alignment(matrix, labels)
        return Measures(matrix, accuracy, agreement, kernels.spectrum(matrix))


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
        kernel, test = self.kernel(choice), self.bench.test_sample
        matrix = kernel.transform(self.bench.sample.data.sequences)
        measures = self.bench.measure(matrix, kernel.transform(test.sequences) if test else None)
        hmm, trust = getattr(kernel, "hmm_", None), getattr(kernel, "trust_", None)
        return replace(measures, hmm=hmm, trust=trust)
