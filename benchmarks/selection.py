"""How far `compare` and `tune` can be trusted. Name some of the PARTS to run only those."""

import sys
import time
import warnings

import numpy as np

import seqlvq
from common import SLOW, duration, real_sets, row, table
from seqlvq import Dataset, Settings, evaluate

SHUFFLES = 40
OUTER_FOLDS = 3
NESTED_SECONDS = 20


def sample(data, rows, rng):
    return data.take(rng.choice(len(data), rows, replace=False))


def shuffled(data, rng):
    return Dataset(data.sequences, rng.permutation(data.labels))


def one_in_ten(data, rng):
    return Dataset(data.sequences, rng.permutation(np.arange(len(data)) % 10 == 0).astype(int))


def repeated(data, rng):
    """Each row one to five times."""
    return data.take(np.repeat(np.arange(len(data)), rng.integers(1, 6, len(data))))


def without_signal():
    """Each case's name, settings, and a function that draws its data."""
    sets = real_sets()
    hiv, words, tcr = sets["hiv"], sets["words"], sets["tcr"]
    plain, weighted = Settings(), Settings(class_weight="balanced")
    blosum = Settings(start_costs="BLOSUM62")
    return [
        ("20 of hiv", plain, lambda rng: shuffled(sample(hiv, 20, rng), rng)),
        ("60 of hiv, from BLOSUM62", blosum, lambda rng: shuffled(sample(hiv, 60, rng), rng)),
        ("150 of words", plain, lambda rng: shuffled(sample(words, 150, rng), rng)),
        ("100 of tcr, classes 9 to 1", plain, lambda rng: one_in_ten(sample(tcr, 100, rng), rng)),
        ("the same, weighted", weighted, lambda rng: one_in_ten(sample(tcr, 100, rng), rng)),
        (
            "40 of hiv, repeated, then shuffled",
            plain,
            lambda rng: shuffled(repeated(sample(hiv, 40, rng), rng), rng),
        ),
        (
            "40 of hiv, shuffled, then repeated",
            plain,
            lambda rng: repeated(shuffled(sample(hiv, 40, rng), rng), rng),
        ),
    ]


def false_gains():
    """A claim is any learner that is called clearly ahead of any other."""
    table("Gains that `compare` claims with shuffled labels", "rows", "shuffles", "claims")
    warnings.simplefilter("ignore", seqlvq.io.DataNote)
    for case, (name, settings, draw) in enumerate(without_signal()):
        claims = 0
        for shuffle in range(SHUFFLES):
            found = seqlvq.compare(draw(np.random.default_rng([case, shuffle])), settings)
            claims += any(one.standing or one.above_majority for one in found.learners)
        row(name, SHUFFLES, claims)


def nested():
    """`tune` sees the training part of each fold, and its choice is scored on the rest."""
    title = f"Accuracy in %, {OUTER_FOLDS} outer folds, {NESTED_SECONDS} s to tune in each"
    table(title, "data", "defaults", "tuned", "gain", "changes in each fold")
    gains = []
    for name, data in real_sets().items():
        if name in SLOW:
            continue
        before, after, changes = [], [], []
        for train, test in data.folds(OUTER_FOLDS):
            found = seqlvq.tune(train, seconds=NESTED_SECONDS)
            before.append(accuracy(train, test, Settings()))
            after.append(accuracy(train, test, found.settings) if found.won else before[-1])
            changes.append(", ".join(f"{k}={v}" for k, v in found.changes.items()) or "none")
        gains.append(np.mean(after) - np.mean(before))
        means = f"{np.mean(before):.2f}", f"{np.mean(after):.2f}", f"{gains[-1]:+.2f}"
        row(name, *means, "; ".join(changes))
    behind = sum(gain < 0 for gain in gains)
    print(f"\nMean gain {np.mean(gains):+.2f}; behind on {behind} of {len(gains)} sets.")


def accuracy(train, test, settings):
    return 100 * evaluate([(train, test)], settings).summary()["accuracy"]


def speed():
    data = sample(real_sets()["tcr"], 1000, np.random.default_rng(0))
    seqlvq.compare(data.take(slice(None, None, 10)), epochs=2)  # compile or load
    table("1,000 sequences of tcr, with all defaults", "call", "time", "work")
    start = time.perf_counter()
    learners = seqlvq.compare(data).learners
    row("`compare`", duration(time.perf_counter() - start), f"{len(learners)} learners")
    start = time.perf_counter()
    found = seqlvq.tune(data)
    work = f"{found.trials} candidates on {found.rows:,} rows"
    row("`tune`", duration(time.perf_counter() - start), work)


PARTS = {part.__name__: part for part in (false_gains, nested, speed)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
