"""Coloured bands that name the classes along the edge of a class-sorted picture."""

from dataclasses import dataclass

import numpy as np
from bokeh import models

from seqlvq.layout import Sample
from seqlvq.palette import class_colour

from ...ui.charts import Chart, Layer


@dataclass(frozen=True)
class ClassBands:
    starts: np.ndarray
    ends: np.ndarray
    names: list[str]
    colours: list[str]

    @classmethod
    def of(cls, sample: Sample, labels: np.ndarray) -> ClassBands:
        codes, starts, ends = sample.bands()
        names = [str(labels[code]) if code >= 0 else "other" for code in codes]
        return cls(starts, ends, names, list(map(class_colour, codes)))

    @staticmethod
    def layer(chart: Chart) -> Layer:
        corners = {side: side for side in ("left", "right", "top", "bottom")}
        return chart.layer("bands", models.Quad, **corners, fill_color="colour", line_color=None)

    @property
    def centres(self) -> list[float]:
        return ((self.starts + self.ends) / 2).tolist()

    def show(self, layer: Layer, depth: float, both: bool = False) -> None:
        """Draw them from -`depth` to just short of 0: above the picture, and also left of it."""
        outer, inner = (np.full(len(self.names), -depth * share) for share in (1, 0.3))
        sides = [(self.starts, self.ends, outer, inner), (outer, inner, self.starts, self.ends)]
        left, right, top, bottom = np.hstack(sides if both else sides[:1])
        colours = self.colours + self.colours if both else self.colours
        layer.show(left=left, right=right, top=top, bottom=bottom, colour=colours)
