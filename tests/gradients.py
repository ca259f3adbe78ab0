"""The gradient rule's gradient at a snapshot."""

from seqlvq.training.rules import _sampler
from seqlvq.training.tables import Tables


def full_gradient(last, rng):
    model = last.model
    tables = Tables(last.experiment, model.dissimilarity, last.settings.locality, None)
    pulls = last.experiment.task.cost(tables.space.held_out_distances(model.coefficients))[1]
    return _sampler(last).cost_gradient(
        model.alignment,
        model.saturation,
        pulls,
        model.coefficients,
        tables.distances.__getitem__,
        rng,
    )
