"""A figure of measurements is one cell and one table, so that a reader can copy it."""

import re
from itertools import takewhile

import matplotlib.pyplot as plt
import pytest
from sources import NOTEBOOKS, script

import rlmlib as rlm

CHAPTERS = [path for path in NOTEBOOKS if script(path).metadata.rlm.part in ["paper", "beyond"]]


def opening(notebook):
    """The code above the first section's heading."""
    cells = takewhile(lambda cell: not re.search("(?m)^## ", cell.source), notebook.cells)
    return [cell.source for cell in cells if cell.cell_type == "code"]


def figures(notebook):
    return [
        cell.source
        for cell in notebook.cells
        if cell.cell_type == "code"
        and "results.figure(" in cell.source
        and "illustration" not in cell.metadata.get("tags", [])
    ]


def draw_alone(first_cells, cell):
    namespace = {"__name__": "__main__"}
    with plt.rc_context():
        for source in [*first_cells, cell]:
            exec(source, namespace)
    drawn = any(ax.has_data() for ax in plt.gcf().axes)
    plt.close("all")
    assert drawn


@pytest.fixture(autouse=True)
def nothing_is_measured(tmp_path, monkeypatch):
    def refuse(*_, **__):
        pytest.fail("A figure's cell, and the opening cells, must measure nothing.")

    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    for name in ["sweep", "table", "follow"]:
        monkeypatch.setattr(rlm.Results, name, refuse)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_figure_loads_one_table_by_name(path):
    for cell in figures(script(path)):
        assert len(re.findall(r'results\.load\("\w+"\)', cell)) == 1, cell


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_figure_is_drawn_after_the_opening_cells_alone(path):
    for cell in figures(script(path)):
        draw_alone(opening(script(path)), cell)


def test_a_figure_that_leans_on_another_cell_is_caught():
    start = ["import rlmlib as rlm\nresults = rlm.Results('x', globals())"]
    draw_alone(start, "rlm.plot.curves(results.load('fig3'), 'eps_s', 'H_s', 'N')")
    with pytest.raises(NameError):
        draw_alone(start, "rlm.plot.curves(table, 'eps_s', 'H_s', 'N')")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_only_an_audit_follows_another_notebook(path):
    follows = "results.follow(" in path.read_text(encoding="utf-8")
    assert not follows or path.parent.name == "audits"
