"""The gradient rule's gradient at a snapshot."""

from dataclasses import replace

import numpy as np

from seqlvq.lvq.gradient import EPOCH
from seqlvq.training.tables import Tables


def cost_gradient(last, budget=EPOCH, seed=0):
    """A row of `Costs.values` for each matrix."""
    coefficients, dissimilarity = last.model.coefficients, last.model.dissimilarity
    tables = Tables(last.experiment, dissimilarity, last.settings, None)
    pulls = tables.space.cost(tables.held_out_distances(coefficients))[1]
    by_table = replace(tables.by_table(pulls, coefficients), budget=budget)
    return dissimilarity.gradient(by_table, np.random.default_rng(seed))
