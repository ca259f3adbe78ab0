"""The paper's three experiments under its own preset, the teaching preset and the defaults.

Its three figures are drawn anew, into the folder that is named, or else into build/paper.
"""

import sys
from pathlib import Path

import numpy as np

import seqlvq
from common import row, table
from seqlvq import Run, Settings, Trainer, plot

SEEDS = range(20)
CHROMOSOME_STEP = 5e-5


def experiments():
    yield "replacement (simulated)", "replacement", {}
    yield "gap (simulated)", "gap", {}
    options = {"classes": [4, 5, 6], "per_class": 165}
    if seqlvq.data.has_chromosomes():
        yield "chromosomes 4, 5, 6", "chromosomes", options
    else:
        yield "chromosomes 4, 5, 6 (simulated)", "chromosomes-simulated", options


def paper_settings(options):
    return Settings.paper(hebbian_rate=CHROMOSOME_STEP) if options else Settings.paper()


def draw_figures(folder):
    """From the first seed, as the paper shows one run of each experiment."""
    found = []
    for _, name, options in experiments():
        data = seqlvq.load(name, seed=SEEDS[0], **options)
        run = Run(*data.split(0.5, SEEDS[0]), paper_settings(options).replace(seed=SEEDS[0]))
        for _ in range(10):
            run.step()
        found.append(run)
    replacement, gap, chromosomes = found
    start = replacement.history.start_costs
    matrices = {"Standard costs": start, "Replacement data": replacement, "Gap data": gap}
    figures = (
        plot.curves(replacement, loss=False) + plot.curves(gap, loss=False),
        plot.costs(matrices),
        plot.curves(chromosomes, loss=False) + plot.costs(chromosomes.snapshot),
    )
    folder.mkdir(parents=True, exist_ok=True)
    for number, figure in enumerate(figures, 1):
        for ending in ("svg", "pdf", "png"):
            plot.save(figure, folder / f"figure-{number}.{ending}")
    print(f"The paper's three figures are in {folder}.")


def runs(name, options, settings, epochs=10):
    """The test accuracy in % of each seed and epoch, and each seed's last costs."""
    curves, costs = [], []
    for seed in SEEDS:
        data = seqlvq.load(name, seed=seed, **options)
        trainer = Trainer(*data.split(0.5, seed), settings.replace(seed=seed))
        snapshots = [trainer.snapshot, *(trainer.step() for _ in range(epochs))]
        curves.append([100 * snapshot.test.accuracy for snapshot in snapshots])
        costs.append(snapshots[-1].model.costs())
    return np.array(curves), costs


def summary(scores):
    return f"{scores.mean():.1f} ± {scores.std(ddof=1):.1f} ({(scores == 100).sum()})"


def cheapest(costs):
    """The three cheapest swaps, and the mean of all swaps and all gaps, over the seeds."""
    symbols = [s for s in costs[0].alphabet if all(s in one.alphabet for one in costs)]
    mean = np.mean([one.over(symbols).matrix for one in costs], axis=0)
    swaps = np.triu_indices(len(symbols), 1)
    cells = sorted(zip(*swaps, strict=True), key=lambda cell: mean[cell])
    first = ", ".join(f"{symbols[a]}↔{symbols[b]} {mean[a, b]:.2g}" for a, b in cells[:3])
    return f"{first}; all swaps {mean[swaps].mean():.2g}, gaps {mean[-1, :-1].mean():.2g}"


def main():
    draw_figures(Path(sys.argv[1] if len(sys.argv) > 1 else "build/paper"))
    columns = "paper, fixed costs", "paper", "defaults, fixed costs", "defaults", "paper's costs"
    table("Test accuracy in %: mean ± standard deviation (seeds with 100%)", "data", *columns)
    for title, name, options in experiments():
        paper = paper_settings(options)
        set_ups = paper.with_fixed_costs(), paper, Settings(rule="fixed"), Settings()
        found = [runs(name, options, settings) for settings in set_ups]
        row(title, *(summary(curves[:, -1]) for curves, _ in found), cheapest(found[1][1]))
    table("The teaching preset", "data", "epoch 0", "epoch 3", "epoch 6", "epoch 12", "costs")
    for title, name, options in experiments():
        curves, costs = runs(name, options, Settings.teaching(), 12)
        row(title, *(summary(curves[:, epoch]) for epoch in (0, 3, 6, 12)), cheapest(costs))


if __name__ == "__main__":
    main()
