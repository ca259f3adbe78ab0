"""Draws a `Frame` with Bokeh, and makes a page of a figure."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import holoviews as hv
import numpy as np
from bokeh import models
from bokeh.document import Document
from bokeh.embed import components
from bokeh.resources import Resources

from ..palette import LIGHT
from ..progress import report
from .frame import Axis, Frame, Key
from .text import SIZE

Via = Callable[[Callable[[], Any]], Any]
"""Runs a function on the thread that owns a live page's models; see `for_page`."""

LINES = "solid", "dashed", "dotted"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>seqlvq</title>
<link rel="icon" href="data:,">
<script>{library}</script>
<body style="margin:0">{place}{script}</body>
</html>
"""


def draw_frame(frame: Frame, title: str | None, handles: dict[str, Any]) -> None:
    """Called for every epoch of a replay; `handles` keeps what was made for the first."""
    plot, (title, note) = handles["plot"], frame.headings(title)
    plot.title.update(text=_literal(title), **_type("", SIZE + 2, "ink", "bold"))
    plot.sizing_mode = None  # the frame has a size; what surrounds it takes what it needs
    plot.stylesheets = [":host { flex: none !important }"]  # or a notebook's row would stretch it
    if "keys" not in handles:
        handles["keys"] = [_item(key, plot) for key in frame.keys]
        _surround(frame, note, plot)
    for legend in plot.select(name="key"):  # HoloViews empties every legend for each epoch
        legend.items = handles["keys"]


def _surround(frame: Frame, note: str, plot: Any) -> None:
    plot.update(output_backend="canvas", outline_line_color=None, min_border=16)
    # Lined up on other sides, frames of different sizes would be squeezed.
    plot.frame_align = {"left": True, "right": False, "top": False, "bottom": False}
    plot.toolbar.logo = None
    if note:
        plot.add_layout(models.Title(text=_literal(note), **_type("", SIZE - 1, "muted")), "above")
    _axis(frame.x, plot.xaxis[0], plot.xgrid[0])
    _axis(frame.y, plot.yaxis[0], plot.ygrid[0])
    if frame.upright:
        plot.xaxis.major_label_orientation = math.pi / 2
    if scale := frame.scale:
        bar = models.ColorBar(
            color_mapper=models.LinearColorMapper(scale.palette, low=scale.low, high=scale.high),
            width=10,
            padding=6,
            title=scale.title,
            title_standoff=5,
            **_type("title_", SIZE, "muted"),
            major_tick_line_color=None,
            **_type("major_label_", SIZE, "ink"),
        )
        plot.add_layout(bar, "right")
    if frame.keys:
        legend = models.Legend(
            name="key",
            ncols=frame.key_columns,
            location="top_left",
            border_line_color=None,
            padding=0,
            spacing=0,
            glyph_height=16,
            label_height=16,
            **_type("label_", SIZE, "ink"),
        )
        plot.add_layout(legend, "right")


def _literal(text: str) -> str:
    """Bokeh reads what follows a TeX delimiter as TeX; a space without width breaks those up."""
    return re.sub(r"[$\\](?=[$(\[])", "\\g<0>\u200b", text)


def _type(prefix: str, size: int, role: str, style: str = "normal") -> dict[str, str]:
    values = {"font_size": f"{size}px", "color": LIGHT[role], "font_style": style}
    return {f"{prefix}text_{name}": value for name, value in values.items()}


def _axis(wanted: Axis, axis: Any, grid: Any) -> None:
    line = None if wanted.kind == "named" else LIGHT["muted"]
    axis.update(
        visible=wanted.kind != "hidden",
        axis_label=wanted.title,
        axis_line_color=line,
        major_tick_line_color=line,
        minor_tick_line_color=None,
        major_tick_in=0,
        major_tick_out=4 if line else 0,
        **_type("axis_label_", SIZE, "muted"),
        **_type("major_label_", SIZE, "ink"),
    )
    grid.visible = wanted.grid
    if wanted.kind == "named":
        axis.ticker = models.FixedTicker(ticks=list(wanted.places))
        names = map(_literal, wanted.names)
        axis.major_label_overrides = dict(zip(wanted.places, names, strict=True))
    elif wanted.kind == "whole":
        axis.ticker = models.BasicTicker(min_interval=1)
    elif wanted.kind == "percent":
        axis.formatter = models.NumeralTickFormatter(format="0.[0]%")


def _item(key: Key, plot: Any) -> Any:
    nowhere = [math.nan], [math.nan]
    if key.shape in LINES:
        glyph = plot.line(*nowhere, color=key.colour, line_dash=key.shape, line_width=2)
    else:
        glyph = plot.scatter(*nowhere, color=key.colour, marker=key.shape, size=10)
    return models.LegendItem(label={"value": key.name}, renderers=[glyph])


@contextmanager
def rendered(figure: Any, via: Via = operator.call) -> Iterator[Any]:
    """HoloViews' plot of a figure, whose `state` is Bokeh's."""
    # In this mode the renderer uses the given document, and leaves the current one alone.
    renderer = hv.Store.renderers["bokeh"].instance(mode="server")
    plot = via(partial(renderer.get_plot, figure, doc=Document()))
    try:
        yield plot
    finally:
        plot.cleanup()


def page(figure: Any, via: Via) -> bytes:
    """One HTML file that holds all it needs. A `HoloMap` gets a slider."""
    with rendered(figure, via) as plot:
        parts = [_player(plot, via), plot.state] if len(plot.keys) > 1 else [plot.state]
        whole = models.Column(children=parts, margin=16)
        for toolbar in whole.select({"type": models.Toolbar}):
            toolbar.logo = None
        script, place = components(whole)
        # Bokeh's own page would also ask for the scripts of whatever else has been imported.
        library = Resources(mode="inline", components=["bokeh", "bokeh-widgets"]).js_raw
        return _PAGE.format(library=";\n".join(library), place=place, script=script).encode()


def _player(plot: Any, via: Via) -> Any:
    """Controls that swap in each frame's data and titles; what never changes is stored once."""
    sources = list(plot.state.select({"type": models.ColumnDataSource}))
    titles = list(plot.state.select({"type": models.Title}))
    tables: list[list[dict[str, Any]]] = [[] for _ in sources]
    texts: list[list[str]] = []
    for key in reversed(plot.keys):  # so that the page opens on the first
        report("Drawing", len(texts) / len(plot.keys))
        via(partial(plot.update, key))
        texts.insert(0, [title.text for title in titles])
        for source, frames in zip(sources, tables, strict=True):
            frames.insert(0, dict(source.data))
    for frames in tables:
        for name, first in list(frames[0].items()):
            if all(_same(first, frame[name]) for frame in frames):
                for frame in frames:
                    del frame[name]

    name = plot.dimensions[0].label
    labels = [", ".join(map(str, key)) for key in plot.keys]
    slider = models.Slider(start=0, end=len(labels) - 1, value=0, title=name, width=420)
    slider.format = models.CustomJSTickFormatter(
        args={"labels": labels}, code="return labels[tick]"
    )
    button = models.Toggle(label="Play", button_type="primary", width=80, align="end")
    script = models.CustomJS.from_file(
        Path(__file__).with_name("player.mjs"),
        **{"slider": slider, "button": button, "sources": sources, "tables": tables},
        **{"titles": titles, "texts": texts},
    )
    slider.js_on_change("value", script)
    button.js_on_change("active", script)
    return models.Row(children=[button, slider], margin=(0, 0, 12, 0))


def _same(one: Any, other: Any) -> bool:
    numbers = np.asarray(one).dtype.kind == "f"
    return np.array_equal(one, other, equal_nan=numbers)
