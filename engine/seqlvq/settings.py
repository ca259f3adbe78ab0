"""Every choice about a run, in one table that also drives widgets, links and validation."""

from contextlib import suppress
from typing import Any

import param

from . import limits
from .alignment.costs import Costs
from .errors import InputError

LIVE = ("cost_rate", "prototype_rate", "hebbian_rate", "hebbian_every", "freeze", "cost_prior")
"""The settings that may change during a run."""


def _number(default: float | None, bounds: tuple[float, float], doc: str, **more: Any) -> Any:
    return param.Number(default, bounds=bounds, doc=doc, **more)


class Settings(param.Parameterized):
    """How to train. `Settings.paper()` is the set-up of Mokbel, Paassen and Hammer (2014)."""

    rule = param.Selector(
        objects=["gradient", "hebbian", "fixed"],
        doc="How costs learn: by the full gradient, by the paper's Hebbian rule, or not at all.",
    )
    cost_rate = _number(0.25, (0, 1), "First step size of the gradient rule, on log costs.")
    hebbian_rate = _number(
        0.05, (0, 1), "Hebbian step for replacements; gaps take this times the alphabet size."
    )
    prototype_rate = _number(1.0, (0, 1), "How far prototypes move in an epoch; 0 holds them.")
    seed = param.Integer(0, bounds=(0, 2**32 - 1), doc="Fixes every random choice of the run.")

    start = param.Selector(
        objects=["balanced", "standard", "unit", "random"],
        doc="Starting costs: gaps at 3/4 of a replacement, at 1/2 (the paper), all 1, or random.",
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

    prototypes_per_class = param.Integer(1, bounds=(1, 20), doc="Prototypes for each class.")
    prototype_update = param.Selector(
        objects=["batch", "online"],
        doc="Move prototypes by the whole cost's gradient, or sample by sample as the paper does.",
    )
    prototype_prior = _number(0.02, (0, 100), "Holds a prototype near the mean of its class.")
    sharpness = _number(30.0, (0, 500), "How much the cost cares about close calls only.")
    locality = _number(
        2.0, (0, 10), "How soon far sequences stop mattering; 0 uses plain distances."
    )
    class_weight = param.Selector(
        objects=["none", "balanced"], doc="With balanced, small classes count as much as large."
    )
    landmarks = param.Integer(
        None,
        bounds=(2, limits.LANDMARKS),
        doc="Training sequences that prototypes rest on. Empty is all, up to 3000 sequences.",
    )

    def __init__(self, **values: Any) -> None:
        super().__init__()
        for name, value in values.items():
            if name not in self.names():
                raise InputError(f"There is no setting {name!r}; see {', '.join(self.names())}.")
            value = value.item() if hasattr(value, "item") else value
            try:
                if value != value or (type(value) is bool and name != "per_class_costs"):
                    raise ValueError  # param would let NaN and booleans pass as numbers
                setattr(self, name, value)
            except ValueError:
                allowed = _allowed(self.param[name])
                raise InputError(f"{name} must be {allowed}, not {value!r:.40}.") from None

    @classmethod
    def paper(cls, **changes: Any) -> "Settings":
        """Online prototypes on plain distances, and the Hebbian rule in every third epoch."""
        preset = {
            "rule": "hebbian",
            "hebbian_rate": 0.003,
            "hebbian_every": 3,
            "start": "standard",
            "prototype_update": "online",
            "sharpness": 0.0,
            "locality": 0.0,
        }
        return cls(**(preset | changes))

    @classmethod
    def names(cls) -> list[str]:
        return [name for name in cls.param if name != "name"]

    @classmethod
    def parse(cls, name: str, text: str) -> Any:
        """The checked value that `text`, from a link or a command line, gives the setting."""
        value: Any = {"true": True, "false": False, "none": None, "": None}.get(text.lower(), text)
        if name in cls.names() and isinstance(cls.param[name], param.Selector):
            value = text
        elif isinstance(value, str):
            whole = name in cls.names() and isinstance(cls.param[name], param.Integer)
            with suppress(ValueError):  # the check below names what was expected
                value = int(text) if whole else float(text)
        return getattr(cls(**{name: value}), name)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.names()}

    def changed(self) -> dict[str, Any]:
        """The values that differ from the defaults."""
        return {k: v for k, v in self.values().items() if v != Settings.param[k].default}

    def replace(self, **changes: Any) -> "Settings":
        """A copy with some values changed."""
        return Settings(**(self.changed() | changes))

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{k}={v!r}' for k, v in self.changed().items())})"

    __str__ = __repr__


def _allowed(setting: Any) -> str:
    if isinstance(setting, param.Selector):
        return "one of " + ", ".join(setting.objects)
    if isinstance(setting, param.Number):
        kind = "a whole number" if isinstance(setting, param.Integer) else "a number"
        return f"{kind} from {setting.bounds[0]} to {setting.bounds[1]}"
    return "true or false" if isinstance(setting, param.Boolean) else "a seqlvq.Costs"
