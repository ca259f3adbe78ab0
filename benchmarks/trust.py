"""Whether a learned matrix can be trusted. Name some of the functions in PARTS to run only those.

`gain` and `agreement` use only what every release offers. To compare with another, put its
`engine` folder first on PYTHONPATH: the folds are the same.
"""

import os
import sys
from pathlib import Path

import numpy as np

import seqlvq
from common import row, table
from seqlvq import Dataset, Settings, Trainer, evaluate

REPEATS = 3
SEEDS = range(3)


def real_sets():
    folder = Path(os.environ["SEQLVQ_DATA"])
    files = [*sorted(folder.glob("sets/*.tsv")), *sorted(folder.glob("more-sets/*.tsv"))]
    sets = {file.stem: seqlvq.read(file) for file in files}
    return sets | {"digits": seqlvq.load("digits")}


def all_folds():
    for name, data in real_sets().items():
        yield name, [fold for seed in range(REPEATS) for fold in data.folds(5, seed)]
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    yield "22 chromosomes", [(a, b), (b, a)]


def gain():
    columns = "majority class", "epoch 0", "fixed costs", "learned", "gain ± its error"
    table(f"Accuracy in %, {REPEATS} x 5-fold cross-validation", "data", *columns)
    gains = []
    for name, folds in all_folds():
        fixed, learned = evaluate(folds, Settings(rule="fixed")), evaluate(folds)
        scores = [learned.majority_rate, learned.accuracy[:, 0], fixed.accuracy[:, -1]]
        scores.append(learned.accuracy[:, -1])
        gains.append(100 * (scores[-1] - scores[-2]))
        error = gains[-1].std(ddof=1) / min(len(folds), 5) ** 0.5  # repeats add no new rows
        means = (f"{100 * score.mean():.2f}" for score in scores)
        row(name, *means, f"{gains[-1].mean():+.2f} ± {error:.1f}")
    means = np.array([one.mean() for one in gains])
    print(f"\nMean gain {means.mean():+.2f}; ahead on {(means > 0).sum()} of {len(means)} sets.")


def learned_matrix(data, seed):
    trainer = Trainer(data, None, Settings(seed=seed))
    return [trainer.step() for _ in range(10)][-1].costs.matrix


def agreement():
    table(f"Least correlation among the matrices of {len(SEEDS)} seeds", "data", "all", "swaps")
    sets = real_sets() | {"22 chromosomes": seqlvq.load("chromosomes", part="a")}
    for name, data in sets.items():
        matrices = [learned_matrix(data, seed) for seed in SEEDS]
        cells = (np.triu_indices(len(data.alphabet) + gap, 1) for gap in (1, 0))
        least = (np.corrcoef([matrix[cell] for matrix in matrices]).min() for cell in cells)
        row(name, *(f"{value:.3f}" for value in least))


def false_findings():
    table("Costs that `stability` calls reliable", "data", "costs", "true labels", "shuffled")
    sets = {"replacement (simulated)": seqlvq.load("replacement")} | real_sets()
    sets["chromosomes 4, 5, 6"] = seqlvq.load("chromosomes", classes=[4, 5, 6], per_class=165)
    for name, data in sets.items():
        if name in ("genes", "splice"):  # minutes each
            continue
        shuffled = Dataset(data.sequences, np.random.default_rng(0).permutation(data.labels))
        real, null = (seqlvq.stability(one) for one in (data, shuffled))
        row(name, len(real.entries()), len(real.findings()), len(null.findings()))


PARTS = {part.__name__: part for part in (gain, agreement, false_findings)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
