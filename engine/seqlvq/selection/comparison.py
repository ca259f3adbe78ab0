"""Does learning help on this data? The current settings beside other learners, on shared folds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any

from ..data.dataset import Dataset
from ..errors import InputError
from ..training.settings import Settings
from ..training.snapshot import Scores
from ..training.starting_costs import usual_local_start
from . import baselines
from .basis import Basis, effective, matrix_name
from .differences import CONFIDENCE, Difference, PairedTest, measure_for
from .evaluation import Curve, Evaluation, curve_of, folds_in_words, held_out_curve, repeated_folds
from .result import Result, listed
from .trials import Progress, run_all

CURRENT, MAJORITY = "current settings", "majority class"
BEST_HIT = "Smith-Waterman best hit"
_WITH_ARTICLE = CURRENT, "blend", "n-gram SVM", BEST_HIT, MAJORITY

Scorer = Callable[[Dataset, Dataset], Curve]


@dataclass(frozen=True, eq=False)
class Learner:
    """One row of a comparison."""

    name: str
    settings: Settings | None  # None for the SVM, the best hit and the majority class
    evaluation: Evaluation
    score: float  # the mean of the comparison's measure
    gain: Difference | None  # the current settings' score less this one; None for themselves
    above_majority: bool  # clearly
    standing: str  # beside the current settings: "worse", "better", or "" if neither is clear


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """The learners, with the current settings first and the majority class last."""

    basis: Basis
    learners: tuple[Learner, ...]
    measure: str  # "accuracy" or "balanced_accuracy"
    folds: int
    repeats: int
    notes: tuple[str, ...] = ()  # on learners that could not run, and on doubtful folds

    @property
    def evaluations(self) -> dict[str, Evaluation]:
        """Each learner's scores by its name, as `plot.comparison` takes them."""
        return {one.name: one.evaluation for one in self.learners}

    @property
    def verdict(self) -> str:
        current, *others = self.learners
        beaten, level, better = (
            [_in_a_sentence(one.name) for one in others if one.standing == standing]
            for standing in ("worse", "", "better")
        )
        if current.above_majority:
            verdict = f"The current settings show a clear gain over {listed(beaten)}"
            verdict += f", but no clear gain over {listed(level, 'or')}." if level else "."
        else:
            verdict = "The current settings show no clear gain over the majority class"
            above = [_in_a_sentence(one.name) for one in others if one.above_majority]
            verdict += f", unlike {listed(above)}." if above else ", nor does any other learner."
        if better:
            verdict += f" They are clearly behind {listed(better)}."
        return verdict

    @property
    def remarks(self) -> list[str]:
        return [
            f"Mean ± s.d. of {folds_in_words(self.folds, self.repeats)}.",
            f"Gains are in points, with intervals that hold all at once at {CONFIDENCE:.0%}.",
            *self.notes,
        ]

    def table(self) -> list[list[str]]:
        rows = [["learner", self.measure.replace("_", " "), "gain of the current settings", ""]]
        for one in self.learners:
            standing = f"clearly {one.standing}" if one.standing else ""
            rows.append(
                [one.name, one.evaluation.cell(self.measure), str(one.gain or ""), standing]
            )
        return rows

    def columns(self) -> dict[str, list[Any]]:
        learners = self.learners
        return {
            "learner": [one.name for one in learners],
            **{
                name: [one.evaluation.summary()[name] for one in learners]
                for name in (self.measure, f"{self.measure}_std")
            },
            "gain": [one.gain and one.gain.mean for one in learners],
            "low": [one.gain and one.gain.low for one in learners],
            "high": [one.gain and one.gain.high for one in learners],
            "above_majority": [one.above_majority for one in learners],
            "standing": [one.standing for one in learners],
        }


def compare(
    data: Dataset,
    settings: Settings | None = None,
    epochs: int = 10,
    folds: int = 5,
    repeats: int = 3,
    *,
    kernel: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Comparison:
    """Cross-validate `settings` beside fixed costs, the blend and three baselines.

    Those are an SVM, the best hit of Smith-Waterman and the majority class.
    With a `kernel`, the current settings learn on that, and learned alignment is a learner too.
    """
    settings = settings or Settings()
    splits = repeated_folds(data, folds, repeats, settings.seed)
    rivals = _rivals(settings, kernel is not None)
    scorers = _scorers(settings, kernel, rivals, epochs)
    runs = [partial(scorer, *split) for scorer in scorers.values() for split in splits]
    outcomes = iter(run_all(runs, n_jobs, progress, cancel))

    scored, notes = {}, []
    for name in scorers:
        curves: list[Any] = [next(outcomes) for _ in splits]
        if refusals := [one for one in curves if isinstance(one, InputError)]:
            notes.append(f"Left out {_in_a_sentence(name)}: {refusals[0]}")
        else:
            scored[name] = Evaluation.of(curves, data.simulated)
    if any(tested.count_shared(train) for train, tested in splits):
        notes.append("Sequences repeat across the folds, so a gain may come from recalling them.")
    if BEST_HIT in scored:
        matrix = usual_local_start(data.sequences, list(data.alphabet)).matrix
        scoring = f"{matrix} with gap penalties 11 and 1" if matrix else "one score for all matches"
        notes.append(f"Smith-Waterman uses {scoring}.")
    measure = measure_for(settings)
    test = PairedTest.on(splits, measure, comparisons=len(scored) - 1)
    learners = _judged(scored, {CURRENT: settings, **rivals}, measure, test)
    basis = Basis.of(data, settings, epochs, kernel)
    return Comparison(basis, learners, measure, folds, repeats, tuple(notes))


def _rivals(settings: Settings, on_kernel: bool) -> dict[str, Settings]:
    """Variants of the settings by name, without those that would repeat a run."""
    held = settings.with_fixed_costs()
    start = settings.start_costs and matrix_name(settings.start_costs)
    variants = {
        "fixed costs": held.replace(start=Settings().start, start_costs=None),
        f"fixed costs from {start or 'the starting matrix'}": held,
        "alignment alone": settings.replace(blend=False),
        "blend": settings.replace(blend=True),
    }
    seen = set() if on_kernel else {effective(settings, False)}
    rivals = {}
    for name, variant in variants.items():
        if (run := effective(variant, False)) not in seen:
            seen.add(run)
            rivals[name] = variant
    return rivals


def _scorers(
    settings: Settings, kernel: Any, rivals: dict[str, Settings], epochs: int
) -> dict[str, Callable[[Dataset, Dataset], Curve | InputError]]:
    svm = partial(baselines.gram_svm, balanced=settings.class_weight == "balanced")
    others: dict[str, Scorer] = {
        name: partial(held_out_curve, settings=rival, epochs=epochs, kernel=None)
        for name, rival in rivals.items()
    }
    others[BEST_HIT] = partial(_without_epochs, baselines.best_hit)
    others["n-gram SVM"] = partial(_without_epochs, svm)
    return {
        CURRENT: partial(held_out_curve, settings=settings, epochs=epochs, kernel=kernel),
        **{name: partial(_unless_refused, scorer) for name, scorer in others.items()},
        MAJORITY: partial(_without_epochs, baselines.majority_class),
    }


def _without_epochs(
    baseline: Callable[[Dataset, Dataset], Scores], train: Dataset, test: Dataset
) -> Curve:
    return curve_of([baseline(train, test)])


def _unless_refused(scorer: Scorer, train: Dataset, test: Dataset) -> Curve | InputError:
    """A rival that is past one of its limits must not cost the whole comparison."""
    try:
        return scorer(train, test)
    except InputError as refusal:
        return refusal


def _judged(
    scored: dict[str, Evaluation], settings: dict[str, Settings], measure: str, test: PairedTest
) -> tuple[Learner, ...]:
    """Only a learner that is clearly above the majority class can be clearly ahead of another."""
    scores = {name: one.last(measure) for name, one in scored.items()}
    above = {name: test.difference(own, scores[MAJORITY]).low > 0 for name, own in scores.items()}
    learners = []
    for name, own in scores.items():
        gain = None if name == CURRENT else test.difference(scores[CURRENT], own)
        standing = ""
        if gain and gain.low > 0 and above[CURRENT]:
            standing = "worse"
        elif gain and gain.high < 0 and above[name]:
            standing = "better"
        mean = float(own.mean())
        learners.append(
            Learner(name, settings.get(name), scored[name], mean, gain, above[name], standing)
        )
    return tuple(learners)


def _in_a_sentence(name: str) -> str:
    return f"the {name}" if name in _WITH_ARTICLE else name
