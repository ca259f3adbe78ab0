"""Accuracy on real data. Name some of the functions in PARTS to run only those."""

import os
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

import seqlvq
from common import duration, row, table
from seqlvq import Settings, evaluate

BETA = 2.5


def percent(evaluation, measure="accuracy"):
    found = evaluation.summary()
    return f"{100 * found[measure]:.1f} ± {100 * found[measure + '_std']:.1f}"


def there_and_back():
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    return [(a, b), (b, a)]


def half_splits(classes):
    data = [seqlvq.load("chromosomes", seed, classes=classes, per_class=165) for seed in range(5)]
    return [chosen.split(0.5, seed) for seed, chosen in enumerate(data)]


def edit_svm(train, test):
    """An RBF SVM on unit edit distance; its shape, width and C are cross-validated on `train`."""
    inner = seqlvq.pairwise_distances(train.sequences)
    outer = seqlvq.pairwise_distances(test.sequences, train.sequences)
    labels, tried = train.label_codes(), []
    for power, width in ((2, 1), (2, 3), (1, 1), (1, 3)):
        gamma = width / np.mean(inner**power)
        kernel = np.exp(-gamma * inner**power)
        for c in (1, 10):
            score = cross_val_score(SVC(kernel="precomputed", C=c), kernel, labels, cv=3).mean()
            tried.append((score, power, gamma, c))
    _, power, gamma, c = max(tried)
    svm = SVC(kernel="precomputed", C=c).fit(np.exp(-gamma * inner**power), labels)
    return svm.score(np.exp(-gamma * outer**power), test.label_codes(train.classes))


def chromosomes():
    splits = there_and_back()
    table("22 chromosomes, a to b and back", "learner", "a to b", "b to a", "mean")
    learners = {
        "fixed costs": Settings(rule="fixed"),
        "defaults": Settings(),
        "500 landmarks": Settings(landmarks=500),
        "2 prototypes a class": Settings(prototypes_per_class=2),
    }
    scores = {name: evaluate(splits, one).accuracy[:, -1] for name, one in learners.items()}
    scores["RBF SVM on unit edit distance"] = [edit_svm(*split) for split in splits]
    for name, found in scores.items():
        row(name, *(f"{100 * score:.2f}" for score in (*found, np.mean(found))))


def soft_promoters():
    folds = seqlvq.read(Path(os.environ["SEQLVQ_DATA"]) / "sets" / "promoters.tsv").folds(5)
    table("Promoters with soft alignment", "beta", "accuracy")
    row(BETA, percent(evaluate(folds, Settings(beta=BETA))))


def decay():
    table("Mean test accuracy of 5 half splits", "classes", "epoch 10", "peak (epoch)", "epoch 200")
    for classes in ([4, 5, 6], [8, 9, 10]):
        curve = 100 * evaluate(half_splits(classes), epochs=200).accuracy.mean(axis=0)
        peak = f"{curve.max():.2f} ({curve.argmax()})"
        row(", ".join(map(str, classes)), f"{curve[10]:.2f}", peak, f"{curve[200]:.2f}")


def rules():
    table("Rules, 10 epochs", "rule", "costs", "4, 5, 6", "time a run", "all 22", "time a run")
    tasks = half_splits([4, 5, 6]), there_and_back()
    rules = {"Hebbian": {"rule": "hebbian"}, "crisp gradient": {}, "soft gradient": {"beta": BETA}}
    for name, values in rules.items():
        for per_class in (False, True):
            settings, cells = Settings(per_class_costs=per_class, **values), []
            evaluate(tasks[0][:1], settings, 1)  # compile or load
            for splits in tasks:
                start = time.perf_counter()
                runs = [seqlvq.Trainer(train, None, settings) for train, _ in splits]
                models = [[run.step() for _ in range(10)][-1].model for run in runs]
                seconds = (time.perf_counter() - start) / len(splits)
                hits = [
                    np.mean(model.predict(test.sequences) == test.labels)
                    for model, (_, test) in zip(models, splits, strict=True)
                ]
                cells += [f"{100 * np.mean(hits):.1f}", duration(seconds)]
            row(name, "per class" if per_class else "shared", *cells)


PARTS = {part.__name__: part for part in (chromosomes, soft_promoters, decay, rules)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
