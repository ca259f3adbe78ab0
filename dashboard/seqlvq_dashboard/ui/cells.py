"""What fills the cells of a matrix chart: an image of its values, and numbers."""

from collections.abc import Sequence

import numpy as np
from bokeh import models

from seqlvq.palette import is_bright

from .charts import FONT, Chart

_FIT_TEXT = """requestAnimationFrame(() => {
  if (plot.properties.inner_width.is_unset) return // not laid out yet
  const cell = Math.min(
    plot.inner_width / Math.abs(plot.x_range.end - plot.x_range.start),
    plot.inner_height / Math.abs(plot.y_range.end - plot.y_range.start))
  const size = `${Math.round(Math.min(cell * 0.48, cell * 0.2 + 5.5, 26))}px`
  for (const renderer of renderers) {
    renderer.setv({visible: cell >= 14}, {sync: false})
    if (cell >= 14 && renderer.glyph.text_font_size.value != size)
      renderer.glyph.setv({text_font_size: {value: size}}, {sync: false})
  }
})"""


class Numbers:
    """Text in cells of size 1. It grows with the cells, and hides while they are too small.

    Black and white text have a layer each: with a column of colours, Bokeh fails when it shrinks.
    """

    def __init__(self, chart: Chart) -> None:
        centred = {"text_align": "center", "text_baseline": "middle", "text_font": {"value": FONT}}
        self._layers = {
            bright: chart.layer(colour, models.Text, text_color=colour, **centred)
            for bright, colour in ((True, "black"), (False, "white"))
        }
        plot, renderers = chart.figure, [layer.renderer for layer in self._layers.values()]
        fit = models.CustomJS(args={"plot": plot, "renderers": renderers}, code=_FIT_TEXT)
        for model, name in ((plot, "inner_width"), (plot, "inner_height"), (plot.x_range, "end")):
            model.js_on_change(name, fit)

    def show(
        self,
        x: np.ndarray,
        y: np.ndarray,
        text: list[str],
        palette: Sequence[str],
        shares: np.ndarray,
    ) -> None:
        """`shares` are the places of the cells' colours along the `palette`, from 0 to 1."""
        grounds = is_bright(palette, shares)
        for bright, layer in self._layers.items():
            own = np.flatnonzero(grounds == bright)
            layer.show(x=x[own], y=y[own], text=[text[k] for k in own])


class Heatmap:
    """A matrix as an image from (0, 0), sent as bytes: a quarter of the size of floats."""

    def __init__(self, chart: Chart, meaning: str, colour_bar: bool = True) -> None:
        self._chart = chart
        self._bytes = models.LinearColorMapper(palette=["#000000"], low=0, high=255)
        self._values = chart.colour_bar() if colour_bar else None
        self.layer = chart.image(self._bytes)
        decode = """
            const [low, high] = [source.data.low[0], source.data.high[0]]
            const sign = value == 255 ? "≥" : value == 0 && low != 0 ? "≤" : "≈"
            return `${sign} ${(low + value / 255 * (high - low)).toPrecision(3)}`
        """
        formatter = models.CustomJSHover(args={"source": self.layer.source}, code=decode)
        chart.hover(self.layer, (meaning, "@image{decoded}"), formatters={"@image": formatter})

    def show(
        self,
        values: np.ndarray,
        palette: Sequence[str],
        low: float,
        high: float,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        """`shape` is that of the whole matrix, if `values` is a thinned one."""
        low, high, (rows, columns) = float(low), float(high), shape or values.shape
        self._chart.scale(self._bytes, palette, 0, 255)
        if self._values:
            self._chart.scale(self._values, palette, low, high)
        image = ((values - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)
        self.layer.show(image=[image], dw=[columns], dh=[rows], low=[low], high=[high])
