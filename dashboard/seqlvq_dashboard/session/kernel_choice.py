"""Which kernel is shown, with the options of all kernels, and whether LVQ runs on it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from seqlvq import InputError, kernels
from seqlvq.kernels import KERNELS, KernelOptions

if TYPE_CHECKING:
    from seqlvq.kernels import Kernel

ALIGNMENT = "alignment"
NAMES = (ALIGNMENT, *KERNELS)


@dataclass(frozen=True)
class KernelChoice:
    name: str = ALIGNMENT  # or one of `KERNELS`
    options: KernelOptions = KernelOptions()
    drives: bool = False  # LVQ runs on this kernel

    @classmethod
    def of(cls, kernel: Kernel) -> KernelChoice:
        return cls(*kernels.recognise(kernel))

    @property
    def title(self) -> str:
        return "Alignment" if self.name == ALIGNMENT else KERNELS[self.name].title

    @property
    def heeded(self) -> list[str]:
        """The options that have an effect on this kernel."""
        own = () if self.name == ALIGNMENT else KERNELS[self.name].options
        return [name for name in KernelOptions.names() if name in own]

    @property
    def driver(self) -> KernelChoice | None:
        """The kernel on which LVQ is to run; None for alignment."""
        return self.only(self.name) if self.drives and self.name != ALIGNMENT else None

    def driven_by(self, driver: KernelChoice | None) -> KernelChoice:
        """The nearest choice with that `driver`."""
        if driver is None:
            return replace(self, drives=False)
        return replace(self, name=driver.name, drives=True).with_options(**driver.heeded_values())

    def only(self, name: str) -> KernelChoice:
        """Kernel `name` with just the options that bear on it, so that equal kernels are equal."""
        return KernelChoice(name, KernelOptions(**replace(self, name=name).heeded_values()))

    def named(self, name: str) -> KernelChoice:
        if name not in NAMES:
            raise InputError(f"kernel must be one of {', '.join(NAMES)}, not {name!r:.40}.")
        return replace(self, name=name, drives=self.drives and name != ALIGNMENT)

    def with_options(self, **values: Any) -> KernelChoice:
        return replace(self, options=self.options.replace(**values))

    def with_text(self, option: str, text: str) -> KernelChoice:
        """A copy with an option as it is written in a link or a field; empty is the default."""
        value = KernelOptions.parse(option, text) if text else getattr(KernelOptions, option)
        return self.with_options(**{option: value})

    def make(self, **more: Any) -> Kernel:
        return KERNELS[self.name].make(**self.options.changed(), **more)

    def heeded_values(self) -> dict[str, Any]:
        return {name: getattr(self.options, name) for name in self.heeded}
