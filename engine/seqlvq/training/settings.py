"""Every choice about a run, in one table that also drives forms, links, flags and checks."""

from typing import Any

import numpy as np
import param

from .. import limits
from ..alignment.costs import Costs
from ..alignment.substitution import from_scores, scores_of
from ..options import Options

LIVE = ("cost_rate", "prototype_rate", "hebbian_rate", "hebbian_every", "freeze", "cost_prior")
"""The settings that may change during a run."""

COST_SETTINGS = (
    *("rule", "cost_rate", "hebbian_rate", "hebbian_every", "cost_prior", "freeze"),
    *("per_class_costs", "start", "start_costs", "beta", "blend", "alignment", "normalise"),
)
"""The settings of alignment and its costs, which have no effect on a kernel."""


def _number(default: float | None, bounds: tuple[float, float], doc: str) -> Any:
    return param.Number(default, bounds=bounds, doc=doc)


class Settings(Options):
    """How to train. `Settings.paper()` is the set-up of Mokbel, Paassen and Hammer (2014)."""

    rule = param.Selector(
        objects=["gradient", "hebbian", "fixed"],
        doc="How costs learn: by the full gradient, by the paper's Hebbian rule, or not at all.",
    )
    cost_rate = _number(0.15, (0, 1), "First step size of the gradient rule, on log costs.")
    hebbian_rate = _number(
        0.05, (0, 1), "Hebbian step for replacements; gaps take this times the alphabet size."
    )
    prototype_rate = _number(1.0, (0, 1), "How far prototypes move in an epoch; 0 holds them.")
    seed = param.Integer(0, bounds=(0, limits.SEED), doc="Fixes every random choice of the run.")

    alignment = param.Selector(
        objects=["auto", "global", "affine", "local"],
        doc="Align everything, charge for runs of gaps, or align the best parts. Auto chooses.",
    )
    normalise = param.Boolean(True, doc="Keep distances from growing with the sequences' lengths.")
    start = param.Selector(
        objects=["balanced", "half", "standard", "unit", "random"],
        doc="Starting costs: gaps at 3/4 or 1/2 of a replacement, the paper's, all 1, or random.",
    )
    start_costs = param.ClassSelector(
        class_=Costs, default=None, doc="A matrix to start from, in place of `start`."
    )
    freeze = param.Selector(
        objects=["nothing", "gaps", "replacements"], doc="Costs that stay as they are."
    )
    per_class_costs = param.Boolean(False, doc="Learn one scoring matrix for each class.")
    beta = _number(
        None, (0.01, 1000), "Soft alignment: the lower, the more paths count. Empty is crisp."
    )
    cost_prior = _number(100.0, (0, 10_000), "Holds a cost near its start until the data disagree.")
    hebbian_every = param.Integer(1, bounds=(1, 100), doc="Epochs between Hebbian updates.")

    blend = param.Boolean(
        False, doc="Add k-mer counts and generative kernels to the alignment, with learned weights."
    )
    prototypes_per_class = param.Integer(1, bounds=(1, 20), doc="Prototypes for each class.")
    prototype_update = param.Selector(
        objects=["batch", "online"],
        doc="Move prototypes by the whole loss's gradient, or sample by sample as the paper does.",
    )
    prototype_prior = _number(
        None, (0, 100), "Holds a prototype near the mean of its class. Empty follows the data."
    )
    sharpness = _number(30.0, (0, 500), "How much the loss cares about close calls only.")
    squashing = param.Selector(
        objects=["softplus", "sigmoid"],
        doc="The shape of the loss. A sigmoid, as in the paper, gives up on gross mistakes.",
    )
    locality = _number(
        1.5, (0, 10), "How soon far sequences stop mattering; 0 uses plain distances."
    )
    class_weight = param.Selector(
        objects=["none", "balanced"], doc="Whether small classes count as much as large."
    )
    landmarks = param.Integer(
        None,
        bounds=(2, limits.LANDMARKS),
        doc="Training sequences that prototypes rest on. Empty is all, up to 3000 sequences.",
    )

    def __init__(self, /, **values: Any) -> None:
        """`start_costs` may also be Biopython's matrix of scores, or its name."""
        if not isinstance(matrix := values.get("start_costs"), Costs | None):
            values["start_costs"] = from_scores(*scores_of(matrix))[0]
        super().__init__(**values)

    @classmethod
    def paper(cls, **changes: Any) -> Settings:
        """Online prototypes on plain distances, and the Hebbian rule in every third epoch."""
        preset = {
            "rule": "hebbian",
            "hebbian_rate": 0.003,
            "hebbian_every": 3,
            "alignment": "global",
            "normalise": False,
            "start": "standard",
            "prototype_update": "online",
            "squashing": "sigmoid",
            "sharpness": 25.0,
            "locality": 0.0,
        }
        return cls(**(preset | changes))

    @classmethod
    def teaching(cls, **changes: Any) -> Settings:
        """A run that can be watched: it starts near chance, and climbs for about ten epochs."""
        preset = {
            "alignment": "global",
            "normalise": False,
            "start": "half",
            "cost_rate": 0.06,
            "cost_prior": 1500.0,
            "prototype_rate": 0.05,
            "sharpness": 20.0,
            "locality": 0.0,
        }
        return cls(**(preset | changes))

    def unused(self, on_kernel: bool = False) -> set[str]:
        """The settings that have no effect, given the others."""
        unused = set(COST_SETTINGS if on_kernel else ())
        if self.rule != "gradient":
            unused |= {"cost_rate", "cost_prior"}
        if self.rule != "hebbian":
            unused |= {"hebbian_rate", "hebbian_every"}
        if self.rule == "fixed":
            unused |= {"freeze", "per_class_costs"}
        if self.start_costs is not None:
            unused.add("start")
        if self.prototype_update == "online":
            unused.add("prototype_prior")
        return unused

    @property
    def needs_global(self) -> str | None:
        """What in these settings works only with global alignment, if anything does."""
        if self.rule == "hebbian":
            return "the Hebbian rule"
        return "soft alignment" if self.beta else None

    def with_fixed_costs(self) -> Settings:
        """The same run on alignment alone, with costs that stay as they start."""
        alignment = "global" if self.rule == "hebbian" else self.alignment
        return self.replace(rule="fixed", per_class_costs=False, blend=False, alignment=alignment)

    def generator(self, *stream: int) -> np.random.Generator:
        """Random numbers from the seed. Each epoch has a stream, so no state need be kept."""
        return np.random.default_rng([self.seed, *stream])
