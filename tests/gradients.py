"""The gradient rule's gradient at a snapshot."""

import numpy as np

from seqlvq.lvq.gradient import EPOCH
from seqlvq.training.rules import gradient_at
from seqlvq.training.tables import Tables


def cost_gradient(last, budget=EPOCH, seed=0):
    coefficients = last.model.coefficients
    tables = Tables(last.experiment, last.model.dissimilarity, last.settings, None)
    pulls = tables.space.cost(tables.held_out_distances(coefficients))[1]
    rng = np.random.default_rng(seed)
    return gradient_at(last, coefficients, pulls, tables.distances.__getitem__, rng, budget)
