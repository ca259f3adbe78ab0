"""Runs made with the engine alone, against which the dashboard is checked."""

import numpy as np

import seqlvq

THREE = {"classes": [4, 5, 6], "per_class": 165}


def reference(name="replacement", epochs=0, settings=None, **options):
    settings = settings or seqlvq.Settings()
    run = seqlvq.Run(
        *seqlvq.load(name, settings.seed, **options).split(0.5, settings.seed), settings
    )
    for _ in range(epochs):
        run.step()
    return run


def drawn_costs(run, matrix):
    """`matrix` with NaN, which is drawn grey, for the symbols that training has not seen."""
    seen = set().union(*run.trainer.train.sequences)
    used = np.array([*(symbol in seen for symbol in run.trainer.train.alphabet), True])
    return np.where(used & used[:, None], matrix, np.nan)
