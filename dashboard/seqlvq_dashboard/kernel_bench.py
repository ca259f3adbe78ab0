"""Fits kernels on one split's training data, and measures them on a sample. All of it is slow."""

from __future__ import annotations

import copy
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import Dataset, kernels

from .kernel_choice import HMM_OPTIONS, KernelChoice
from .sample import Sample, shown_rows

if TYPE_CHECKING:
    from seqlvq import Model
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


@dataclass(frozen=True, eq=False)
class Outcome:
    """The measures for `key`, a kernel or an alignment's costs, or why there are none."""

    bench: Bench
    key: Any
    measures: Measures | None
    problem: str = ""


@dataclass(eq=False)
class Bench:
    """Keeps the last HMM and the last kernel of each kind, so that a small change costs little."""

    train: Dataset
    test: Dataset | None
    soft: bool  # soft alignment is slower, and gets a smaller sample
    _hmm: tuple[Any, HMM] | None = None
    _kernels: dict[str, tuple[KernelChoice, Kernel]] = field(default_factory=dict)
    _locks: dict[str, threading.Lock] = field(default_factory=dict)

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

    def hmm(self, choice: KernelChoice) -> HMM:
        shape, steps = (choice.n_states, choice.topology), choice.em_steps
        known, hmm = self._hmm or (None, None)
        if hmm and known == (shape, steps):
            return hmm
        if steps is None:
            hmm = kernels.HMM(*shape).fit(self.pool.data.sequences)
        else:
            if hmm and known and known[0] == shape and hmm.n_iter_ <= steps:
                hmm = copy.copy(hmm)
            else:
                hmm = kernels.HMM(*shape).start(self.pool.data.sequences)
            hmm.step_to(steps)
        self._hmm = (shape, steps), hmm
        return hmm

    def kernel(self, choice: KernelChoice) -> Kernel:
        """The fitted kernel; `choice` comes from `KernelChoice.only`."""
        with self._locks.setdefault(
            choice.name, threading.Lock()
        ):  # a run and a view share one fit
            return self._kernel(choice)

    def _kernel(self, choice: KernelChoice) -> Kernel:
        known, kernel = self._kernels.get(choice.name, (None, None))
        if kernel and known == choice:
            return kernel
        trust = choice.trust and min(choice.trust, len(self.pool.rows))
        if kernel and known and replace(known, trust=choice.trust) == choice:
            kernel = kernel.with_trust(trust)
        else:
            settings = {o: getattr(choice, o) for o in choice.options if o not in HMM_OPTIONS}
            hmm = self.hmm(choice) if "em_steps" in choice.options else None
            kernel = kernels.KERNELS[choice.name].make(**settings | {"hmm": hmm, "trust": trust})
            others = np.setdiff1d(self.pool.rows, self.sample.rows)
            unlabelled = [self.train.sequences[row] for row in others]
            kernel.fit(self.sample.data.sequences, unlabelled=unlabelled)
        self._kernels[choice.name] = choice, kernel
        return kernel

    def measure_kernel(self, choice: KernelChoice) -> Measures:
        kernel, test = self.kernel(choice), self.test_sample
        matrix = kernel.transform(self.sample.data.sequences)
        measures = self._measure(matrix, kernel.transform(test.sequences) if test else None)
        hmm, trust = getattr(kernel, "hmm_", None), getattr(kernel, "trust_", None)
        return replace(measures, hmm=hmm, trust=trust)

    def measure_alignment(self, model: Model) -> Measures:
        """The double-centred distances under the model's costs."""
        metric, sample, test = replace(model.metric, kernel=None), self.sample, self.test_sample

        def to_sample(data: Dataset) -> np.ndarray:
            table = metric.distances(data.sequences, sample.data.sequences, sample.classes)
            return table.astype(float)

        known, new = to_sample(sample.data), None
        known = (known + known.T) / 2
        if test:  # centred on the training rows
            new = known.mean(axis=0) - to_sample(test)
            new = (new - new.mean(axis=1, keepdims=True)) / 2
        return self._measure(seqlvq.double_centre(known), new)

    def _measure(self, matrix: np.ndarray, new: np.ndarray | None) -> Measures:
        labels, test = self.sample.data.labels, self.test_sample
        accuracy = kernels.svm_accuracy(matrix, labels, new, test.labels) if test else None
        agreement = kernels.target_alignment(matrix, labels)
        return Measures(matrix, accuracy, agreement, kernels.spectrum(matrix))
