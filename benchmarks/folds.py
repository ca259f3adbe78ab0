"""Cross-validation on the real sets. Name some of the functions in PARTS to run only those.

All parts use the same folds. `defaults` uses only what every release offers; to measure another,
put its `engine` folder first on PYTHONPATH.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parasail
from joblib import Parallel, delayed
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import seqlvq
from accuracy import edit_svm, there_and_back
from common import real_sets, row, table
from seqlvq import Settings, Trainer, evaluate
from seqlvq.selection import baselines

REPEATS = 3
TITLE = f"Accuracy in %, {REPEATS} x 5-fold cross-validation"
LONG = "superfamilies", "localisation", "ncrna"


def all_folds():
    for name, data in real_sets().items():
        yield name, [fold for seed in range(REPEATS) for fold in data.folds(5, seed)]
    yield "22 chromosomes", there_and_back()


def on_each(function, folds):
    return Parallel(-1, prefer="threads")(delayed(function)(*fold) for fold in folds)


def percents(scores):
    return [f"{100 * score:.2f}" for score in scores]


def defaults():
    table(TITLE, "data", "defaults")
    for name, folds in all_folds():
        row(name, *percents([evaluate(folds).accuracy[:, -1].mean()]))


def learners(train, test):
    """What was chosen, and the accuracies of the majority, fixed costs, the defaults and the blend.

    A blend trains the defaults' run alongside, so one run gives both.
    """
    blend = Trainer(train, test, Settings(blend=True), n_jobs=1)
    fixed = blend.with_fixed_costs()
    for _ in range(10):
        held, last = fixed.step(), blend.step()
    scores = (snapshot.test.accuracy for snapshot in (held, last.unblended, last))
    return (
        last.model.alignment.start.title.replace(" alignment", ""),
        last.test.majority_rate,
        *scores,
    )


def gain():
    columns = "majority class", "fixed costs", "defaults", "blend", "gain ± its error", "chosen"
    table(TITLE, "data", *columns)
    means = []
    for name, folds in all_folds():
        chosen, *scores = zip(*on_each(learners, folds), strict=True)
        gains = 100 * np.subtract(scores[2], scores[1])
        error = gains.std(ddof=1) / min(len(folds), 5) ** 0.5  # repeats add no new rows
        means.append(np.mean(scores, axis=1))
        kinds = ", ".join(f"{kind} {count}" for kind, count in Counter(chosen).most_common())
        row(name, *percents(means[-1]), f"{gains.mean():+.2f} ± {error:.1f}", kinds)
    row("mean", *percents(np.mean(means, axis=0)), "", "")


def svms():
    def both(train, test):
        return edit_svm(train, test), baselines.gram_svm(train, test, balanced=False).accuracy

    table(TITLE, "data", "edit SVM", "n-gram SVM")
    for name, folds in all_folds():
        row(name, *percents(np.mean(on_each(both, folds), axis=0)))


class RidgeClassifier(KernelRidge):
    def fit(self, kernel, labels):
        return super().fit(kernel, np.eye(labels.max() + 1)[labels] - 1 / (labels.max() + 1))

    def score(self, kernel, labels):
        return np.mean(self.predict(kernel).argmax(axis=1) == labels)


def best_of(learners, kernels, labels, train, test):
    """The test accuracy of the learner and kernel that three folds of `train` find best."""

    def inner(pair):
        learner, kernel = pair
        square, folds = kernel[np.ix_(train, train)], StratifiedKFold(3)
        return cross_val_score(learner, square, labels[train], cv=folds).mean()

    learner, kernel = max(((one, kernel) for one in learners for kernel in kernels), key=inner)
    learner.fit(kernel[np.ix_(train, train)], labels[train])
    return learner.score(kernel[np.ix_(test, train)], labels[test])


def smith_waterman():
    """Its best hit, and two learners on its normalised scores, plainly or in an exponential."""
    from seqlvq.training.starting_costs import usual_local_start

    table(TITLE, "data", "best hit", "SVM", "kernel ridge")
    for name, data in real_sets().items():
        if name not in LONG:
            continue
        costs = usual_local_start(data.sequences, list(data.alphabet)).costs
        plain, scaled = (
            seqlvq.pairwise_distances(data.sequences, costs=costs, normalise=normalise)
            for normalise in (False, True)
        )
        totals = seqlvq.pairwise_distances(data.sequences, [""], costs)[:, 0]
        kernels, labels = [1 - scaled, np.exp(-1.5 * scaled)], data.label_codes()
        svcs = [SVC(kernel="precomputed", C=c) for c in (1, 10, 100)]
        ridges = [RidgeClassifier(alpha, kernel="precomputed") for alpha in (0.01, 0.1, 1)]
        places, scores = {one: k for k, one in enumerate(data.ids)}, []
        for fold in (fold for seed in range(REPEATS) for fold in data.folds(5, seed)):
            train, test = (np.array([places[one] for one in part.ids]) for part in fold)
            hits = train[(totals - plain)[np.ix_(test, train)].argmax(axis=1)]
            tuned = (best_of(kind, kernels, labels, train, test) for kind in (svcs, ridges))
            scores.append([np.mean(labels[hits] == labels[test]), *tuned])
        row(name, *percents(np.mean(scores, axis=0)))


def other_tools():
    """What was learned, in parasail's Smith-Waterman and in scikit-learn's nearest neighbours."""

    def best_hit(matrix, penalties, train, test):
        def hit(query):
            profile, search = (
                parasail.profile_create_16(query, matrix),
                parasail.sw_striped_profile_16,
            )
            return np.argmax([search(profile, y, *penalties).score for y in train.sequences])

        return np.mean(train.labels[list(map(hit, test.sequences))] == test.labels)

    def scores(train, test):
        distance = seqlvq.LearnedDistance(seqlvq.AlignmentLVQ(n_jobs=1))
        neighbours = make_pipeline(distance, KNeighborsClassifier(metric="precomputed"))
        neighbours.fit(train.sequences, train.labels)
        text = seqlvq.export.costs_local(distance.learner_.costs_, data=train)
        opening, extension = map(int, re.findall(r"cost: (\d+)", text))
        with TemporaryDirectory() as folder:
            (path := Path(folder, "scores")).write_text(text)
            learned = parasail.Matrix(str(path))
        searches = [(parasail.blosum62, (11, 1)), (learned, (opening + extension, extension))]
        hits = [best_hit(*search, train, test) for search in (*searches, (learned, (11, 1)))]
        return *hits, neighbours.score(test.sequences, test.labels)

    columns = "BLOSUM62, 11 and 1", "`costs_local`", "the same with 11 and 1", "`LearnedDistance`"
    table("Accuracy in %, 5-fold cross-validation", "data", *columns)
    folds = real_sets()["superfamilies"].folds(5)
    row("superfamilies", *percents(np.mean(on_each(scores, folds), axis=0)))


PARTS = {part.__name__: part for part in (gain, svms, smith_waterman, other_tools, defaults)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
