"""The base of every table of options. Checks, forms, links and flags all follow from one."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np
import param

from . import limits
from .errors import InputError, OptionName

_WORDS = {"true": True, "false": False, "none": None, "": None}


class Options(param.Parameterized):
    """Checked values that never change; `replace` gives a copy with others."""

    noun: ClassVar[str] = "setting"

    def __init__(self, /, **values: Any) -> None:
        super().__init__()
        for name, given in values.items():
            declared = self.declared(name)
            if given is declared.default:
                continue
            value = given.item() if isinstance(given, np.generic) else given
            if isinstance(declared, param.Integer) and not (value is None and declared.allow_None):
                limits.whole_number(OptionName(name), value, *declared.bounds)
            try:
                if isinstance(declared, param.Number) and (value != value or type(value) is bool):
                    raise ValueError  # param would let these pass as numbers
                super().__setattr__(name, value)
            except ValueError:
                allowed = _allowed(declared)
                cause = f" must be {allowed}, not {value!r:.40}."
                raise InputError(OptionName(name), cause) from None

    @classmethod
    @cache
    def names(cls) -> tuple[str, ...]:
        return tuple(name for name in cls.param if name != "name")

    @classmethod
    def declared(cls, name: str) -> Any:
        """The option's `param.Parameter`, with its default, bounds, label and help."""
        if name not in cls.names():
            raise InputError(f"There is no {cls.noun} {name!r:.40}; see {', '.join(cls.names())}.")
        return cls.param[name]

    @classmethod
    def parse(cls, name: str, text: str) -> Any:
        """The checked value that `text`, from a link, a field or a flag, gives the option."""
        declared = cls.declared(name)
        value: Any = text
        if isinstance(declared, param.Number | param.Boolean):
            value = _WORDS.get(text.lower(), text)
        if isinstance(declared, param.Number) and isinstance(value, str):
            with suppress(ValueError):  # the check below names what was expected
                value = int(text) if isinstance(declared, param.Integer) else float(text)
        return getattr(cls(**{name: value}), name)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.names()}

    def changed(self) -> dict[str, Any]:
        """The values that differ from the defaults."""
        defaults = type(self).param
        return {name: v for name, v in self.values().items() if v != defaults[name].default}

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some values changed."""
        return type(self)(**self.changed() | changes)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.names():
            raise AttributeError(f"{name} cannot be set; use `replace({name}=...)`.")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(tuple(self.changed()))

    def __reduce__(self) -> tuple[Callable[[], Self], tuple]:
        return partial(type(self), **self.changed()), ()

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.changed().items())
        return f"{type(self).__name__}({given})"

    __str__ = __repr__


def _allowed(declared: Any) -> str:
    if isinstance(declared, param.Selector):
        return "one of " + ", ".join(declared.objects)
    if isinstance(declared, param.Number):
        return "a number from {:g} to {:g}".format(*declared.bounds)
    if isinstance(declared, param.ClassSelector):
        return f"a seqlvq.{declared.class_.__name__}"
    return "true or false" if isinstance(declared, param.Boolean) else "text"
