"""Figures as parts of another Bokeh or Panel page, which gives them their room and their words."""

import operator
from functools import partial
from pathlib import Path
from typing import Any

import holoviews as hv
from bokeh import models
from bokeh.core.property.vectorization import Value

from ..palette import LIGHT, ROLES
from . import text
from .backends import LOCK
from .frame import Frame
from .layers import frame_of
from .on_screen import Via, rendered

_DARKER = dict(ROLES.values())
_BAR = 5  # the room that a colour bar takes, in type sizes


def for_page(
    figure: Any,
    *,
    dark: bool = False,
    size: float = text.SIZE,
    via: Via = operator.call,
) -> list[models.Plot]:
    """A Bokeh plot of each panel, which fills its container, with type of `size` pixels.

    It has no title, key or toolbar. A matrix has fixed borders, its `min_border_left` and so on,
    so that a page can keep its cells square.

    While HoloViews draws, it turns Bokeh's checks and conversions off for all threads. So a caller
    on a worker gives `via`, which runs a function on the thread that owns the page's models.
    """
    panels = list(figure) if isinstance(figure, hv.Layout) else [figure]
    with LOCK:
        return [via(partial(_plot, panel, dark, size)) for panel in panels]


def _plot(panel: hv.Overlay, dark: bool, size: float) -> models.Plot:
    with rendered(panel) as drawn:
        plot, frame = drawn.state, frame_of(panel)
    _strip(plot)
    _restyle(plot, dark, size)
    if frame.names_above:
        _fix_borders(plot, frame, size)
    _fit_type(plot, frame, size)
    return plot


def _strip(plot: Any) -> None:
    plot.update(title=None, toolbar_location=None, stylesheets=[], min_border=8, margin=0)
    plot.update(frame_width=None, frame_height=None, width=None, height=None)
    plot.update(sizing_mode="stretch_both", frame_align=False)
    plot.toolbar.active_drag = None  # a swipe goes on scrolling the page
    plot.above = [part for part in plot.above if not isinstance(part, models.Title)]
    keys = [r for item in plot.select({"type": models.LegendItem}) for r in item.renderers]
    plot.renderers = [r for r in plot.renderers if r not in keys]
    plot.right = [part for part in plot.right if not isinstance(part, models.Legend)]


def _restyle(plot: Any, dark: bool, size: float) -> None:
    def themed(colour: Any) -> Any:
        plain = colour.value if isinstance(colour, Value) else colour
        return _DARKER.get(plain, colour) if dark and isinstance(plain, str) else colour

    plot.update(background_fill_color=None, border_fill_color=None)
    plot.grid.grid_line_color = LIGHT["line"]
    for model in plot.references():
        if isinstance(model, models.ColorBar):
            model.update(background_fill_color=None, ticker=models.BasicTicker(desired_num_ticks=4))
        if isinstance(model, models.ColumnDataSource):
            for name in {"color", "colour"} & set(model.data):
                model.data[name] = list(map(themed, model.data[name]))
        elif not isinstance(model, models.Text):  # black and white suit the cells below them
            for name, value in model.properties_with_values(include_defaults=False).items():
                if name.endswith("_color") and themed(value) is not value:
                    setattr(model, name, themed(value))
                elif name.endswith("_font_size"):
                    model.update(**{name: f"{size}px", name.removesuffix("_size"): "system-ui"})


def _fix_borders(plot: Any, frame: Frame, size: float) -> None:
    names = max(text.width(name, size) for name in frame.y.names) + 12
    plot.axis.axis_label = None
    for bar in plot.select({"type": models.ColorBar}):
        bar.title = None
    plot.update(min_border_left=round(names), min_border_right=round(_BAR * size))
    plot.update(min_border_top=round(names if frame.upright else 2 * size), min_border_bottom=8)


def _fit_type(plot: Any, frame: Frame, size: float) -> None:
    """The type in cells, and beside a matrix, was chosen for the frame's own size."""
    texts = list(plot.select({"type": models.Text}))
    fit = models.CustomJS.from_file(
        Path(__file__).with_name("fit_type.mjs"),
        **{"plot": plot, "width": frame.width, "height": frame.height, "most": size},
        **{"texts": texts, "sizes": [float(t.text_font_size.removesuffix("px")) for t in texts]},
        axes=list(plot.axis) if frame.names_above else [],
        names=len(frame.y.names),
    )
    for side in ("inner_width", "inner_height"):
        plot.js_on_change(side, fit)
