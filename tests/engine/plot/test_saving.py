"""Figures as files: real text, the right size, and no trace left in the user's libraries."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import holoviews as hv
import numpy as np
from PIL import Image

import seqlvq
from figures import LABELS, TOKENS, odd_run, plain_run, texts
from seqlvq import Costs, plot

_STATE = """
import sys
from seqlvq_dashboard import app, cli
cli.main(["train", "gap", "--epochs", "0", "--methods", "methods.txt"])
assert not {"holoviews", "matplotlib"} & set(sys.modules)

import bokeh.io, holoviews as hv, matplotlib as mpl, seqlvq
from matplotlib import pyplot
hv.extension("matplotlib")
mpl.rcParams.update({"font.size": 31, "text.usetex": True, "interactive": True})

def state():
    settings = {name: repr(mpl.rcParams._get(name)) for name in mpl.rcParams}
    return settings, pyplot.get_fignums(), hv.Store.current_backend, bokeh.io.curdoc().roots

before = state()
for ending in "svg", "html":
    seqlvq.plot.save(seqlvq.plot.costs(seqlvq.Costs.unit("AB")), f"costs.{ending}")
assert state() == before
"""


def test_nothing_is_imported_before_drawing_nor_changed_by_it(tmp_path):
    without_display = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "MPLBACKEND")}
    subprocess.run([sys.executable, "-c", _STATE], cwd=tmp_path, env=without_display, check=True)
    assert (tmp_path / "costs.svg").read_bytes() == plot.render(plot.costs(Costs.unit("AB")), "svg")


def test_a_png_has_300_dpi_and_square_cells_and_a_pdf_has_fonts(tmp_path):
    figure = plot.costs(Costs.unit("ABC"))
    plot.save(figure, tmp_path / "costs.PNG")
    picture = Image.open(tmp_path / "costs.PNG")
    assert np.round(picture.info["dpi"]).tolist() == [300, 300]
    pixels = np.array(picture.convert("RGB"))[:, : picture.width * 3 // 4]  # without the colour bar
    free = (pixels == list(bytes.fromhex(seqlvq.palette.COST_PALETTE[0][1:]))).all(axis=2)
    assert (
        free.sum(axis=0).max() > 150 and abs(free.sum(axis=0).max() - free.sum(axis=1).max()) <= 2
    )
    pdf = plot.render(figure, "pdf")
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/ToUnicode" in pdf


def test_names_stay_whole_and_stay_text():
    run = odd_run()
    for figure in plot.map(run), plot.confusion(run), plot.kernel_matrix(run):
        found = texts(figure)
        assert set(LABELS) <= set(found) and any(one.startswith("$$log {0}$$") for one in found)
    assert set(TOKENS) <= set(texts(plot.costs(run.snapshot.costs)))
    assert r"a\x00b" in texts(plot.costs(Costs.unit(["a\0b", "c"])))


def test_figures_can_be_retitled_and_joined_with_a_users_own():
    ours = plot.costs(plain_run().snapshot).opts(title="Week 3")
    assert {"Week 3", "hours"} <= set(texts(ours + hv.Curve([1, 2], "day", "hours")))


def test_threads_that_draw_at_once_get_what_each_would_alone():
    def draw(gap):
        return plot.render(plot.costs(Costs.unit("AB", gap=gap)), "png" if gap % 2 else "svg")

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(draw, range(1, 5)))
    assert together == list(map(draw, range(1, 5))) and len(set(together)) == 4
