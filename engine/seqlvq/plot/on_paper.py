"""Draws a `Frame` with matplotlib, and makes an SVG, PDF or PNG file of a figure."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import holoviews as hv
import matplotlib as mpl
from matplotlib import font_manager, pyplot, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import limits
from ..palette import LIGHT
from ..progress import report
from .frame import Axis, Frame, Key
from .text import SIZE

DPI = 300
INCH = 96  # pixels of the screen
POINT = 72 / INCH
GUTTER = 0.3  # inches between panels
MOST_PIXELS = 100_000_000
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "x": "x"}

# matplotlib brings the first along. The others serve, where installed, for letters that it lacks.
FONTS = (
    *("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
_SETTINGS: Any = {
    "font.size": SIZE * POINT,
    "text.parse_math": False,
    "svg.fonttype": "none",  # text stays text
    "pdf.fonttype": 42,
    "svg.hashsalt": "seqlvq",  # the same figure gives the same file
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def draw_frame(frame: Frame, title: str | None, axes: Any) -> None:
    title, note = frame.headings(title)
    small = {"size": (SIZE - 1.5) * POINT, "color": LIGHT["muted"]}
    axes.set_title("")
    below = axes.set_title(note or " ", loc="left", pad=12 if frame.names_above else 7, **small)
    axes.annotate(
        title,
        (0, 1),
        xycoords=below,
        xytext=(0, 4 if note else -6),
        textcoords="offset points",
        va="bottom",
        size=(SIZE + 1.5) * POINT,
        weight="bold",
        color=LIGHT["ink"],
    )
    axes.set_aspect("auto")
    axes.set_box_aspect(frame.height / frame.width)
    axes.set(xlim=(frame.x.start, frame.x.end), ylim=(frame.y.start, frame.y.end), axisbelow=True)
    axes.spines[:].set_visible(False)
    _axis(frame.x, axes.xaxis, axes.spines["bottom"])
    _axis(frame.y, axes.yaxis, axes.spines["left"])
    if frame.upright:
        axes.xaxis.set_tick_params(labelrotation=90)
    right = 1 + 12 / frame.width
    if scale := frame.scale:
        colours = ScalarMappable(Normalize(scale.low, scale.high), ListedColormap(scale.palette))
        bar = axes.figure.colorbar(colours, axes.inset_axes((right, 0, 10 / frame.width, 1)))
        bar.set_label(scale.title, color=LIGHT["muted"])
        bar.ax.tick_params(length=0, labelcolor=LIGHT["ink"])
        bar.outline.set_visible(False)
        right += 84 / frame.width
    if frame.keys:
        legend = axes.legend(
            list(map(_handle, frame.keys)),
            ["name"] * len(frame.keys),
            loc="upper left",
            bbox_to_anchor=(right, 1),
            ncols=frame.key_columns,
            frameon=False,
            borderaxespad=0,
            borderpad=0,
            labelspacing=0.35,
            labelcolor=LIGHT["ink"],
        )
        for label, key in zip(legend.get_texts(), frame.keys, strict=True):
            label.set_text(key.name)  # given at once, a name that starts with _ would be dropped


def _axis(wanted: Axis, axis: Any, spine: Any) -> None:
    ruled = wanted.kind not in ("named", "hidden")
    spine.set(visible=ruled, color=LIGHT["muted"])
    axis.set_visible(wanted.kind != "hidden")
    axis.set_label_text(wanted.title, color=LIGHT["muted"])
    axis.set_tick_params(length=3 if ruled else 0, color=LIGHT["muted"], labelcolor=LIGHT["ink"])
    if wanted.grid:
        axis.grid(color=LIGHT["line"])
        axis.set_zorder(-1)  # HoloViews' first layer is at 0, which is below matplotlib's grid
    if wanted.kind == "named":
        axis.set_ticks(wanted.places, wanted.names)
    else:
        whole = wanted.kind == "whole"
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    if wanted.kind == "percent":
        axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def _handle(key: Key) -> Line2D:
    if key.shape in MARKERS:
        return Line2D([], [], color=key.colour, marker=MARKERS[key.shape], linestyle="none")
    return Line2D([], [], color=key.colour, linestyle=key.shape)  # type: ignore[arg-type]


def sheet(figure: Any, ending: str) -> bytes:
    """The panels at their sizes on the screen, with as much room between as their labels need."""
    panels = list(figure) if isinstance(figure, hv.Layout) else [figure]
    columns = figure.shape[1] if isinstance(figure, hv.Layout) else 1
    with _own_settings():
        paper = Figure(figsize=(1, 1))  # so that its coordinates are inches; it is cut to fit
        FigureCanvasAgg(paper)
        drawn = []
        for count, panel in enumerate(panels):
            report("Drawing", count / len(panels))
            drawn.append(_draw(paper, panel.last if isinstance(panel, hv.HoloMap) else panel))
        _arrange([drawn[k : k + columns] for k in range(0, len(drawn), columns)])
        box = paper.get_tightbbox().padded(0.12)
        if ending == "png":
            pixels = int(box.width * box.height * DPI**2)
            limits.check(pixels, MOST_PIXELS, "pixels", "Save the figure as SVG or PDF.")
        file = BytesIO()
        paper.savefig(file, format=ending, dpi=DPI, bbox_inches=box, metadata=_UNDATED[ending])
        return file.getvalue()


@contextmanager
def _own_settings() -> Iterator[None]:
    """matplotlib's defaults and ours; afterwards the user's hold again."""
    # HoloViews reads every setting, which would make matplotlib choose a window system.
    # `_get` and `_set` are matplotlib's documented way past that.
    chosen = mpl.rcParams._get("backend")
    installed = set(font_manager.get_font_names())
    with pyplot.ioff(), mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)
        mpl.rcParams["font.family"] = [*(font for font in FONTS if font in installed), "sans-serif"]
        mpl.rcParams._set("backend", "agg")
        try:
            yield
        finally:
            mpl.rcParams._set("backend", chosen)


def _draw(paper: Figure, panel: Any) -> list[Any]:
    """The panel's axes, and any that HoloViews added for the colour bar of a user's own panel."""
    options = panel.opts.get(backend="bokeh").kwargs
    width, height = (options.get(side) or 360 for side in ("frame_width", "frame_height"))
    before = len(paper.axes)
    axes = paper.add_axes((0, 0, width / INCH, height / INCH))
    hv.Store.renderers["matplotlib"].instance().get_plot(panel, fig=paper, axis=axes)
    return paper.axes[before:]


def _arrange(rows: list[list[list[Any]]]) -> None:
    """Move the panels from the origin into rows, with the tops of their axes in line."""
    top = 0.0
    for row in rows:
        boxes = [_extent(panel) for panel in row]
        tops = [panel[0].get_position().y1 for panel in row]
        top -= max(box.y1 - own for box, own in zip(boxes, tops, strict=True))
        left = boxes[0].x0
        for panel, box, own in zip(row, boxes, tops, strict=True):
            for axes in panel:
                axes.set_position(axes.get_position().translated(left - box.x0, top - own))
            left += box.width + GUTTER
        top -= max(own - box.y0 for box, own in zip(boxes, tops, strict=True)) + GUTTER


def _extent(panel: list[Any]) -> Any:
    pixels = mpl.transforms.Bbox.union([axes.get_tightbbox() for axes in panel])
    return pixels.transformed(panel[0].figure.dpi_scale_trans.inverted())
