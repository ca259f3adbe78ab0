"""How two scoring matrices differ, once their scales are made alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..alignment.costs import CodedCosts, Costs
from ..errors import InputError, listing
from ..layout.scales import round_up
from ..palette import DIVERGING
from ..training.history import History
from ..training.run import Run
from ..training.snapshot import Snapshot
from .backends import side_by_side
from .frame import Scale
from .scoring import Matrix, choose_symbols, matrix_panel
from .sources import model_of, note_on, snapshot_of

LEAST_REACH = 0.1  # of the colours, so that rounding does not look like a difference


def cost_difference(source: Any, reference: Any, *, palette: Sequence[str] = DIVERGING) -> Any:
    """The costs of `source` minus those of `reference`: runs, models, estimators or `Costs`.

    Multiplying all costs by one number changes no alignment, so each matrix is first divided by
    its mean cost. Only the symbols that both have are compared, and these must be at least half
    of all their symbols.
    """
    one, other = _known_costs(source), _known_costs(reference)
    shared = [symbol for symbol in one.alphabet if symbol in other.alphabet]
    count = len({*one.alphabet, *other.alphabet})
    if 2 * len(shared) < count:
        raise InputError(
            f"These costs cannot be compared, as they share only {len(shared):,} of {count:,} "
            f"symbols. One has {listing(one.alphabet.symbols)}; "
            f"the other has {listing(other.alphabet.symbols)}."
        )
    models = [model_of(each) for each in (source, reference) if not isinstance(each, Costs)]
    data = [model.landmarks for model in models]
    one, other = one.over(shared), other.over(shared)
    symbols, remark = choose_symbols(one, None, data[0] if data else None)
    difference = CodedCosts.of(one.values / _mean_cost(one) - other.values / _mean_cost(other))
    change = one.laid_over(difference.matrix, symbols)

    left_out = f"{count - len(shared):,} unshared symbols left out" if count > len(shared) else ""
    names = "; ".join(filter(None, dict.fromkeys(map(note_on, data))))
    note = note_on(None, names, "each matrix divided by its mean", left_out, remark)
    if one.affine or other.affine:
        affine = f"opening {difference.opening:+z.2f}, extension {difference.extension:+z.2f}"
        note = note_on(None, note, affine)
    reach = round_up(max(float(np.abs(change).max()), LEAST_REACH))
    scale = Scale("difference, in mean costs", tuple(palette), -reach, reach)
    matrix = Matrix("Difference of the costs", note, one, symbols, change=change)
    return side_by_side([matrix_panel(matrix, scale)])


def _known_costs(source: Any) -> Costs:
    """A run's are those of its training symbols, whatever else its starting matrix had."""
    if isinstance(source, Costs):
        return source
    costs = model_of(source).costs()
    if isinstance(source, Run | History | Snapshot):
        return costs.over(snapshot_of(source).experiment.symbols)
    return costs


def _mean_cost(costs: Costs) -> float:
    return costs.matrix[~np.eye(len(costs.matrix), dtype=bool)].mean() or 1
