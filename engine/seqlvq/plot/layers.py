"""The few HoloViews elements that figures are made of, styled alike for screen and paper."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import holoviews as hv
import numpy as np

from ..palette import LIGHT, is_bright
from . import on_paper, on_screen, text
from .backends import styled
from .frame import Frame, Scale
from .on_paper import MARKERS, POINT

LEAST_TYPE = 8  # pixels
MOST_PIXELS = 600  # along one side of an image


def panel(frame: Frame, *layers: Any) -> hv.Overlay:
    """The layers within a frame."""
    x, y = frame.x, frame.y
    screen = {
        "frame_width": round(frame.width),
        "frame_height": round(frame.height),
        "hooks": [partial(_draw_frame, frame)],
        "shared_axes": False,
        "show_grid": x.grid or y.grid,
        "active_tools": ["pan"],  # the wheel goes on scrolling the page
    }
    return styled(
        hv.Overlay([layer for layer in layers if layer is not None]),
        screen,
        {"hooks": screen["hooks"]},
        xlim=(x.start, x.end),
        ylim=(min(y.start, y.end), max(y.start, y.end)),
        invert_yaxis=bool(y.start > y.end),
        xaxis="top" if frame.names_above else "bottom",
        show_legend=False,
    )


def frame_of(panel: hv.Overlay) -> Frame:
    (hook,) = panel.opts.get(backend="bokeh").kwargs["hooks"]
    return hook.args[0]


def _draw_frame(frame: Frame, plot: Any, overlay: hv.Overlay) -> None:
    """HoloViews would read users' names as TeX or as a format string, so a hook writes them."""
    title = overlay.opts.get(backend="bokeh").kwargs.get("title")
    if plot.renderer.backend == "bokeh":
        on_screen.draw_frame(frame, title, plot.handles)
    else:
        on_paper.draw_frame(frame, title, plot.handles["axis"])


def _hover(facts: Sequence[str]) -> dict[str, Any]:
    """Bokeh shows a column's text as text."""
    return {"hover_tooltips": [(name, f"@{{{name}}}") for name in facts]} if facts else {}


def line(label: str, x: Any, y: Any, colour: str, dash: str = "solid", **facts: Any) -> hv.Curve:
    """`facts` are further columns, which a tooltip shows."""
    curve = hv.Curve({"x": x, "y": y, **facts}, "x", ["y", *facts], label=label)
    width = 2.2 if dash == "solid" else 1.5
    screen = {"line_dash": dash, "line_width": width, **_hover(list(facts))}
    return styled(curve, screen, {"linestyle": dash, "linewidth": width * POINT}, color=colour)


def band(x: Any, low: Any, high: Any, colour: str) -> hv.Area:
    area = hv.Area((x, low, high), "x", ["y", "high"])
    screen = {"fill_color": colour, "line_color": None}
    return styled(area, screen, {"color": colour, "facecolor": colour, "linewidth": 0}, alpha=0.14)


def dots(
    label: str,
    points: Any,
    colours: Any,
    size: float,
    shape: str = "circle",
    alpha: float = 1,
    **facts: Any,
) -> hv.Points | None:
    """Marks at (n, 2) `points`, in one colour or in one each. Diamonds get an outline."""
    if not len(points):
        return None
    x, y = np.transpose(points)
    columns = {"x": x, "y": y, "colour": np.broadcast_to(colours, len(x)).copy(), **facts}
    screen = {"size": size, "marker": shape, **_hover(list(facts))}
    paper = {"s": (size * POINT) ** 2, "marker": MARKERS[shape], "linewidth": 0}
    if shape == "x":
        screen |= {"size": size + 2}
        paper |= {"edgecolors": None, "linewidth": 0.8}
    if shape == "diamond":
        screen |= {"line_color": LIGHT["ink"], "size": size * 1.6}
        paper |= {"edgecolors": LIGHT["ink"], "linewidth": 1}
    element = hv.Points(columns, ["x", "y"], ["colour", *facts], label=label)
    return styled(element, screen, paper, color="colour", alpha=alpha)


def boxes(label: str, corners: Sequence[Any], colours: Any, **facts: Any) -> hv.Rectangles:
    """`corners` are the columns x0, y0, x1 and y1."""
    columns = dict(zip(("x0", "y0", "x1", "y1"), corners, strict=True))
    columns |= {"colour": np.broadcast_to(colours, len(corners[0])).copy(), **facts}
    element = hv.Rectangles(columns, vdims=["colour", *facts], label=label)
    screen = {"line_color": None, **_hover(list(facts))}
    return styled(element, screen, {"linewidth": 0}, color="colour")


def cells(
    label: str, x: Any, y: Any, colours: Any, facts: Mapping[str, Any], cell: float
) -> hv.Rectangles:
    """Squares of size 1, which is `cell` pixels, with a hairline between them."""
    half = 0.5 - min(0.025 * cell, 1) / cell
    return boxes(label, (x - half, y - half, x + half, y + half), colours, **facts)


def image(label: str, values: np.ndarray, scale: Scale) -> hv.Image:
    """A matrix with its first cell at (0, 0), for a frame whose y runs downwards."""
    rows, columns = values.shape
    thinned = values[:: 1 + rows // MOST_PIXELS, :: 1 + columns // MOST_PIXELS]
    bounds = 0, 0, columns, rows
    element = hv.Image(thinned[::-1].astype(np.float32), bounds=bounds, label=label)
    screen = {"hover_tooltips": [(scale.title, "@image")]}
    return styled(element, screen, {}, cmap=list(scale.palette), clim=(scale.low, scale.high))


def words(x: Any, y: Any, texts: Any, colour: str, size: float = text.SIZE) -> hv.Labels:
    element = hv.Labels({"x": x, "y": y, "text": texts}, ["x", "y"], "text")
    screen = {"text_color": colour, "text_font_size": f"{size:.1f}px"}
    paper = {"color": colour, "size": size * POINT, "verticalalignment": "center_baseline"}
    return styled(element, screen, paper)


def numbers(
    x: Any, y: Any, texts: Sequence[str], values: np.ndarray, scale: Scale, cell: float
) -> list[hv.Labels]:
    """Black and white text on cells that `scale` colours; none if it would be too small to read.

    A replay swaps only data. So the layers and their colours stay, and what they omit is blank.
    """
    if 0.48 * cell < LEAST_TYPE or not len(texts):
        return []
    widest = max(text.width(line, 1) for one in texts for line in one.splitlines())
    size = min(text.SIZE + 1, 0.48 * cell, 0.84 * cell / widest)
    bright = is_bright(scale.palette, scale.shares(values))
    return [
        words(x, y, np.where(own & (size >= LEAST_TYPE), texts, ""), ink, size)
        for own, ink in ((bright, "#000000"), (~bright, "#ffffff"))
    ]
