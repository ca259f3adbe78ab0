"""HoloViews' two back ends: Bokeh for the screen, and matplotlib for print."""

import sys
import threading
from typing import Any

import holoviews as hv

# The first one loaded becomes HoloViews' current back end, unless the user has chosen one.
import holoviews.plotting.bokeh
import holoviews.plotting.mpl

LOCK = threading.RLock()
"""HoloViews' options and matplotlib's settings are global, so one thread uses them at a time."""


def styled(element: Any, screen: dict[str, Any], paper: dict[str, Any], **both: Any) -> Any:
    # Frames set every range, so HoloViews need not search all epochs and panels for them.
    both |= {"framewise": True, "axiswise": True}
    with LOCK:
        element = element.opts(backend="bokeh", **both, **screen)
        return element.opts(backend="matplotlib", **both, **paper)


def side_by_side(panels: list[Any], columns: int = 4) -> Any:
    """The finished figure: a layout, or the panel itself if there is only one."""
    _prepare_notebook()
    if len(panels) == 1:
        return panels[0]
    layout = hv.Layout(panels).cols(columns)
    # Without `normalize`, no range is shared among panels, and a replay is several times faster.
    return styled(layout, {"toolbar": "right"}, {"sublabel_format": ""}, title="", normalize=False)


def _prepare_notebook() -> None:
    """A notebook shows a figure only after `hv.extension`; call it if the user has not."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_cell = hasattr(shell, "kernel") and threading.current_thread() is threading.main_thread()
    if in_cell and not hv.Store.renderers[hv.Store.current_backend].notebook_context:
        hv.extension("bokeh", inline=True, logo=False)
