"""Whether a learned matrix can be trusted. Name some of the functions in PARTS to run only those.

`agreement` uses only what every release offers. To measure another, put its `engine` folder first
on PYTHONPATH.
"""

import sys

import numpy as np

import seqlvq
from common import SLOW, real_sets, row, table
from seqlvq import Dataset, Settings, Trainer

SEEDS = range(3)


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
        if name in SLOW:
            continue
        shuffled = Dataset(data.sequences, np.random.default_rng(0).permutation(data.labels))
        real, null = (seqlvq.stability(one) for one in (data, shuffled))
        row(name, len(real.entries()), len(real.findings()), len(null.findings()))


PARTS = {part.__name__: part for part in (agreement, false_findings)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
