"""Bokeh figures that follow the theme, are built once, and then only get new data."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import panel as pn
from bokeh import events, models
from bokeh.core.properties import validate
from bokeh.plotting import figure

from seqlvq.palette import packed

from .html import Node, el
from .names import short_names
from .theme import Theme

FONT = "system-ui, sans-serif"
MOST_INLINE = 1000  # values of a column; an array would travel as two further messages

# A double click begins with a tap, so a tap counts only once Bokeh's 300 ms for a second are over.
_TAP = """
const {origin, x, y} = cb_obj
origin.tapping = setTimeout(() => (origin.tags = [x, y, Date.now()]), 310)
"""
_RESET = "clearTimeout(cb_obj.origin.tapping); cb_obj.origin.reset.emit()"
_FIT_LABELS = """requestAnimationFrame(() => {
  const {places, names} = axis.formatter.args ?? {}
  if (!places || plot.properties.inner_width.is_unset) return
  const pixels = (across ? plot.inner_width : plot.inner_height) / Math.abs(span.end - span.start)
  const turn = axis.major_label_orientation
  const along = across ? turn === 0 || turn === "horizontal" : turn === "parallel"
  const extent = (k) => (along ? 0.6 * names[k].length + 0.2 : 1.05)
  const fitting = places.slice(1).map((place, k) => {
    return (2 * pixels * (place - places[k])) / (extent(k) + extent(k + 1))
  })
  const usual = parseFloat(axis.axis_label_text_font_size)
  const size = Math.floor(Math.min(usual, Math.max(Math.min(...fitting), 7)))
  axis.setv({major_label_text_font_size: `${size}px`}, {sync: false})
})"""


class Layer:
    """One glyph and its data."""

    def __init__(self, renderer: models.GlyphRenderer) -> None:
        self.renderer, self.source = renderer, renderer.data_source

    def show(self, **columns: Any) -> None:
        """Send the columns that differ from those that the browser has."""
        old, columns = self.source.data, {name: _inline(v) for name, v in columns.items()}
        if new := {k: v for k, v in columns.items() if k not in old or not _equal(old[k], v)}:
            with validate(False):  # Bokeh would check every element
                self.source.data.update(new)


class Chart:
    """A figure without a toolbar: the wheel zooms, dragging pans, and a double click resets.

    `borders` are the left, top, right and bottom margins in rem. As they are fixed, new data
    never moves the frame, and a `square` chart's frame is square at any size.
    """

    def __init__(
        self,
        name: str,
        borders: Sequence[float],
        *,
        square: bool = False,
        zoomable: bool = True,
        **options: Any,
    ) -> None:
        zoom = models.WheelZoomTool(maintain_focus=False, zoom_on_axis=False)
        self._gestures = (models.PanTool(), zoom) if zoomable else (None, None)
        self.figure = plot = figure(
            name=name,
            tools=list(filter(None, self._gestures)),
            toolbar_location=None,
            sizing_mode="stretch_both",
            outline_line_color=None,
            lod_threshold=None,
            **options,
        )
        plot.grid.visible = False
        for span in (plot.x_range, plot.y_range):
            if isinstance(span, models.DataRange1d):  # the server need not hear how it follows
                span.syncable = False
        plot.axis.major_label_policy = models.NoOverlap(min_distance=1)
        plot.js_on_event(events.DoubleTap, models.CustomJS(code=_RESET))
        reset = models.CustomJS(args={"plot": plot}, code="setTimeout(() => plot.reset.emit())")
        plot.toolbar.js_on_change("tags", reset)
        self.pane = pn.pane.Bokeh(plot, sizing_mode="stretch_both", margin=0)
        self.borders, self._square = tuple(borders), square
        self._roles: list[tuple[models.Model, str, str]] = []
        self._scales: dict[models.LinearColorMapper, tuple[Sequence[str], float, float]] = {}
        self._known: dict[Any, Any] = {}

    @classmethod
    def grid(
        cls, name: str, borders: Sequence[float], square: bool = True, **options: Any
    ) -> Chart:
        """A chart for a matrix: the first row is on top, with the column names above it."""
        ranges = {"x_range": models.Range1d(), "y_range": models.Range1d()}
        chart = cls(name, borders, square=square, x_axis_location="above", **ranges, **options)
        for axis in chart.figure.axis:
            axis.update(major_tick_out=0, major_label_standoff=3)
        return chart

    def layer(
        self, name: str, glyph: type[models.Glyph], share: Layer | None = None, /, **properties: Any
    ) -> Layer:
        """Add a glyph, on new data or that of `share`. A colour like "$ink" follows the theme."""
        roles = {k: v[1:] for k, v in properties.items() if isinstance(v, str) and v[:1] == "$"}
        shape = glyph(**{k: v for k, v in properties.items() if k not in roles})
        self._roles += [(shape, key, role) for key, role in roles.items()]
        name = f"{self.figure.name}.{name}"
        source = share.source if share else models.ColumnDataSource(name=name)
        return Layer(self.figure.add_glyph(source, shape))

    def image(self, mapper: models.ColorMapper) -> Layer:
        """The layer "image", from (0, 0). Its columns are `image`, `dw` and `dh`."""
        place = {"x": 0, "y": 0, "dw": "dw", "dh": "dh"}
        return self.layer("image", models.Image, image="image", **place, color_mapper=mapper)

    def hover(self, layer: Layer, *rows: tuple[str, str], **options: Any) -> None:
        """Tooltips of (name, "@column") rows, in which a column's text stays text."""
        tool = models.HoverTool(renderers=[layer.renderer], tooltips=list(rows), **options)
        self.figure.add_tools(tool)

    def colour_bar(self) -> models.LinearColorMapper:
        """Add a colour bar on the right, which needs a border of 3.4; `scale` sets its range."""
        mapper = models.LinearColorMapper(palette=["#000000"], low=0, high=1)
        bar = models.ColorBar(
            color_mapper=mapper,
            ticker=models.BasicTicker(desired_num_ticks=4),
            formatter=models.PrintfTickFormatter(format="%.3g"),
            width=8,
            padding=0,
            margin=0,
            location=(6, 0),
            label_standoff=4,
            major_tick_line_color=None,
            background_fill_color=None,
        )
        self.figure.add_layout(bar, "right")
        return mapper

    def scale(
        self, mapper: models.LinearColorMapper, palette: Sequence[str], low: float, high: float
    ) -> None:
        """Set a colour scale. `node` sends it, as Bokeh needs a glyph's data before its style."""
        self._scales[mapper] = palette, low, high

    def on_tap(self, call: Callable[[float, float], None]) -> None:
        """For a single click only."""
        self.figure.js_on_event(events.Tap, models.CustomJS(code=_TAP))
        self.figure.on_change("tags", lambda _, old, new: call(*new[:2]))

    def frame(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Set both ranges. The user's zoom stays for as long as they are the same."""
        if self._is_new("frame", (x, y)):
            for span, (start, end) in ((self.figure.x_range, x), (self.figure.y_range, y)):
                span.bounds = min(start, end), max(start, end)  # first, or the old ones would clamp
                span.update(start=start, end=end, reset_start=start, reset_end=end)

    def name_ticks(
        self, axis: models.Axis, places: Sequence[float], names: Sequence[Any], most: int = 0
    ) -> None:
        """Label an axis with users' names, which a formatter keeps from being read as TeX.

        Names are cut to `most` letters, and their type shrinks so that all of them fit.
        """
        ticks, texts = [float(place) for place in places], _shortened(names, most)
        if axis not in self._known:
            self._fit_labels(axis)
        if self._is_new(axis, (ticks, texts)):
            arguments = {"places": ticks, "names": texts}
            code = "return names[places.indexOf(tick)] ?? ''"
            axis.ticker = models.FixedTicker(ticks=ticks)
            axis.formatter = models.CustomJSTickFormatter(args=arguments, code=code)

    def name_cells(
        self, places: Sequence[float], names: Sequence[Any], most: int = 0, banded: bool = False
    ) -> None:
        """Label both axes of a `grid` alike, and make room for names of up to `most` letters.

        Where coloured bands name the columns too, long names are given only once.
        """
        longest = max(map(len, _shortened(names, most)))
        upright = longest > 1 and longest * len(names) > 36
        lying = longest > 2 and not upright  # few long names run along the left edge too
        room = 1.5 if lying else 0.8 + 0.55 * longest
        self.figure.yaxis[0].major_label_orientation = "parallel" if lying else "horizontal"
        self.figure.xaxis.visible = not (banded and upright)
        self.borders = (room, room if upright and not banded else 1.5, *self.borders[2:])
        self.figure.xaxis[0].major_label_orientation = math.pi / 2 if upright else 0
        for axis in self.figure.axis:
            self.name_ticks(axis, places, names, most)

    def _fit_labels(self, axis: models.Axis) -> None:
        plot, across = self.figure, axis in self.figure.xaxis
        span = plot.x_range if across else plot.y_range
        arguments = {"plot": plot, "axis": axis, "span": span, "across": across}
        fit = models.CustomJS(args=arguments, code=_FIT_LABELS)
        side = "inner_width" if across else "inner_height"
        watched = (
            (plot, side),
            (span, "end"),
            (axis, "formatter"),
            (axis, "axis_label_text_font_size"),
        )
        for model, name in watched:
            model.js_on_change(name, fit)
        axis.major_label_policy = models.NoOverlap(min_distance=-1)

    def node(self, theme: Theme) -> Node:
        """The chart in this theme, to put in a tree."""
        left, top, right, bottom = (round(border * theme.rem) for border in self.borders)
        for mapper, (palette, low, high) in self._scales.items():
            if self._is_new((mapper, "palette"), palette):
                mapper.palette = packed(palette).tolist()
            mapper.update(low=low, high=high)
        if self._is_new("style", (theme, self.borders)):
            style(self.figure, theme)
            # In one column, a swipe or the wheel must scroll the page.
            drag, scroll = (None, None) if theme.narrow else self._gestures
            self.figure.toolbar.update(active_drag=drag, active_scroll=scroll)
            self.figure.update(
                min_border_left=left,
                min_border_top=top,
                min_border_right=right,
                min_border_bottom=bottom,
            )
            for model, key, role in self._roles:
                setattr(model, key, theme[role])
        if not self._square:
            return el("div.chart", self.pane)
        return el("div.chart.square", self.pane, style=f"--x:{left + right}px;--y:{top + bottom}px")

    def _is_new(self, key: Any, value: Any) -> bool:
        """Whether `value` differs from the last one that was given for `key`."""
        new = self._known.get(key) != value
        self._known[key] = value
        return new


def reset_zoom(parts: Iterable[Any]) -> None:
    """For those of a view's parts that are charts. The browser acts on any change of the tags."""
    for part in parts:
        if isinstance(part, pn.pane.Bokeh):
            toolbar = part.object.toolbar
            toolbar.tags = [sum(toolbar.tags) + 1]


def style(plot: models.Plot, theme: Theme) -> None:
    """Give any Bokeh figure the theme's colours and type."""
    size = f"{round(theme.rem * 0.85)}px"

    def text(kind: str) -> dict[str, str]:
        values = {"color": theme["muted"], "font": FONT, "font_size": size, "font_style": "normal"}
        return {f"{kind}_text_{key}": value for key, value in values.items()}

    plot.update(background_fill_color=theme["card"], border_fill_color=theme["card"])
    for part in (*plot.left, *plot.right, *plot.above, *plot.below, *plot.center):
        if isinstance(part, models.Axis):
            part.update(**text("major_label"), **text("axis_label"), axis_label_standoff=2)
            part.update(
                axis_line_color=None, major_tick_line_color=None, minor_tick_line_color=None
            )
        elif isinstance(part, models.ColorBar):
            part.update(**text("major_label"))
        elif isinstance(part, models.Grid):
            part.grid_line_color = theme["line"]


def _shortened(names: Sequence[Any], most: int) -> list[str]:
    return short_names(names, most or max(10, 36 // max(len(names), 1)))


def _inline(column: Any) -> Any:
    small = isinstance(column, np.ndarray) and column.size <= MOST_INLINE
    return column.tolist() if small else column


def _equal(old: Any, new: Any) -> bool:
    if isinstance(new, np.ndarray):
        return isinstance(old, np.ndarray) and np.array_equal(old, new, equal_nan=True)
    if len(new) and isinstance(new[0], np.ndarray):
        return len(old) == len(new) and all(map(_equal, old, new, strict=False))
    return len(old) == len(new) and list(old) == list(new)
