"""The paper's three experiments: its own settings beside the defaults, 20 seeds, 10 epochs."""

import numpy as np

import seqlvq
from common import row, table
from seqlvq import Settings

SEEDS = range(20)
SET_UPS = {
    "paper, fixed costs": Settings.paper(rule="fixed"),
    "paper, Hebbian": Settings.paper(),
    "defaults, fixed costs": Settings(rule="fixed"),
    "defaults": Settings(),
}


def experiments():
    yield "replacement (simulated)", "replacement", {}
    yield "gap (simulated)", "gap", {}
    options = {"classes": [4, 5, 6], "per_class": 165}
    if seqlvq.data.has_chromosomes():
        yield "chromosomes 4, 5, 6", "chromosomes", options
    else:
        yield "chromosomes 4, 5, 6 (simulated)", "chromosomes-simulated", options


def main():
    table("Test accuracy in %: mean ± standard deviation (seeds with 100%)", "data", *SET_UPS)
    for title, name, options in experiments():
        splits = [seqlvq.load(name, seed=seed, **options).split(0.5, seed) for seed in SEEDS]
        cells = []
        for settings in SET_UPS.values():
            runs = [seqlvq.evaluate([splits[seed]], settings.replace(seed=seed)) for seed in SEEDS]
            last = 100 * np.array([run.accuracy[0, -1] for run in runs])
            cells.append(f"{last.mean():.1f} ± {last.std(ddof=1):.1f} ({(last == 100).sum()})")
        row(title, *cells)


if __name__ == "__main__":
    main()
