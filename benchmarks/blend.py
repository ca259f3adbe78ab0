"""The blend beside alignment alone and two SVMs. Name some of the PARTS to run only those.

If SEQLVQ_RELEASE names a checkout of another release, its defaults are scored on the same folds.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

import seqlvq
from accuracy import edit_svm
from common import duration, race, row, table
from seqlvq import AlignmentLVQ, Settings, evaluate
from seqlvq.selection.baselines import gram_svm
from trust import REPEATS, all_folds, real_sets

SCORE_FOLDS = """
import pickle, sys, seqlvq
folds = pickle.load(sys.stdin.buffer)
print(*(seqlvq.AlignmentLVQ().fit(*train).score(*test) for train, test in folds))
"""


def release_scores(folds, checkout):
    plain = [[(data.sequences, data.labels.tolist()) for data in fold] for fold in folds]
    environment = os.environ | {"PYTHONPATH": str(Path(checkout) / "engine")}
    command = [sys.executable, "-c", SCORE_FOLDS]
    printed = subprocess.check_output(command, input=pickle.dumps(plain), env=environment)
    return list(map(float, printed.split()))


def accuracy():
    learners = {
        "edit SVM": lambda folds: [edit_svm(*fold) for fold in folds],
        "n-gram SVM": lambda folds: [gram_svm(*fold, balanced=False).accuracy for fold in folds],
        "alignment alone": lambda folds: evaluate(folds).accuracy[:, -1],
        "blend": lambda folds: evaluate(folds, Settings(blend=True)).accuracy[:, -1],
    }
    if checkout := os.environ.get("SEQLVQ_RELEASE"):
        learners = {"release": lambda folds: release_scores(folds, checkout)} | learners
    title = f"Accuracy in %, {REPEATS} x 5-fold cross-validation"
    table(title, "data", *learners, "blend less the best other")
    sets = {}
    for name, folds in all_folds():
        means = sets[name] = [100 * np.mean(score(folds)) for score in learners.values()]
        row(name, *(f"{mean:.2f}" for mean in means), f"{means[-1] - max(means[-4:-1]):+.2f}")
    del sets["22 chromosomes"]
    means = np.mean(list(sets.values()), axis=0)
    row("mean without the chromosomes", *(f"{mean:.2f}" for mean in means), "")


def weights_and_time():
    sets = real_sets() | {"22 chromosomes": seqlvq.load("chromosomes", part="a")}
    columns = *seqlvq.BLEND_PARTS, "time alone", "time blended", "ratio"
    table("Weights and time of a fit on all rows", "data", *columns)
    for name, data in sets.items():
        fits = {
            blend: lambda blend=blend, data=data: AlignmentLVQ(blend=blend).fit(
                data.sequences, data.labels
            )
            for blend in (False, True)
        }
        seconds, models = race(fits, budget=12)
        weights = (f"{weight:.2f}" for weight in models[True].blend_.values())
        ratio = f"{seconds[True] / seconds[False]:.1f}x"
        row(name, *weights, duration(seconds[False]), duration(seconds[True]), ratio)


PARTS = {part.__name__: part for part in (accuracy, weights_and_time)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
