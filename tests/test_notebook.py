"""The example notebook runs, and each of its cells shows something."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "docs" / "tour.ipynb"


def test_the_tour_runs_and_shows_tables_and_figures(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    *cells, last = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in [*cells, last])  # it is shipped without them
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    for cell in cells:
        assert [out.text for out in cell.outputs if out.output_type == "stream"] == []
        shown = cell.outputs[-1].data
        is_figure = "application/vnd.holoviews_exec.v0+json" in shown
        assert "text/html" in shown and is_figure == ("plot." in cell.source), cell.source
    assert "Mokbel" in last.outputs[0].text
    assert {path.name for path in tmp_path.iterdir()} == {"costs.svg", "run.html"}
