"""A site of notebooks from the book's three folders: its links, its downloads and its version."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from test_own_site import PIXEL

import rlmlib as rlm
from rlmlib.book import site

LINKS = {
    "1_top": "[far](beyond/2_far.ipynb) [check](audits/8_check.ipynb)",
    "beyond/2_far": "[top](../1_top.ipynb) [check](../audits/8_check.ipynb#Title)",
    "audits/8_check": "[far](../beyond/2_far.ipynb) [manual](../manual/README.md)",
}


def chapter(links):
    def figure(source):
        return new_code_cell(source, outputs=[new_output("display_data", {"image/png": PIXEL})])

    return new_notebook(
        cells=[
            new_markdown_cell("# Title"),
            new_markdown_cell(links, metadata={"tags": ["front"]}),
            new_code_cell("out = None", metadata={"tags": ["parameters"]}),
            new_code_cell('results.load("fig4")'),
            *map(figure, ['results.load("fig2")', 'results.load("fig3")', "plot.tree(tree)"]),
            new_markdown_cell("For Jupyter alone.", metadata={"tags": ["remove-cell"]}),
        ]
    )


def as_run(notebook, origin):
    notebook.metadata.papermill = {"input_path": str(origin)}
    injected = new_code_cell(f"out = {str(origin)!r}", metadata={"tags": ["injected-parameters"]})
    notebook.cells.insert(3, injected)
    notebook.cells[4].outputs = [new_output("stream", text=f"{origin}: a warning")]
    for cell in notebook.cells:
        cell.metadata.papermill = {"status": "completed"}
    return notebook


@pytest.mark.parametrize("run", [False, True], ids=["committed", "run"])
def test_links_cross_the_folders_and_lead_to_downloads(run, write, tmp_path, monkeypatch):
    def page(name):
        return BeautifulSoup((www / f"{name}.html").read_text("utf-8"), "html.parser")

    def targets(name):
        return [link["href"] for link in page(name).select("article p > a.external")]

    write("notebooks/0_introduction.py", "")
    write("notebooks/manual/README.md", "# The manual\n\n[far](../beyond/2_far.ipynb)")
    write("out/tables/fig3.csv", "x\n1\n")
    paths = []
    for name, links in LINKS.items():
        notebook, path = chapter(links), tmp_path / f"notebooks/{name}.ipynb"
        if run:
            notebook, path = as_run(notebook, path), tmp_path / "out" / path.name
        paths.append(write(path, nbformat.writes(notebook)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rlmlib.book.site.reference._entry", lambda name: "")
    www = site.build(paths, tmp_path / "www").parent

    assert targets("1_top") == ["2_far.html", "8_check.html"]
    assert targets("2_far") == ["1_top.html", "8_check.html#Title"]
    assert targets("8_check") == ["2_far.html", "manual/index.html"]
    assert targets("manual/index") == ["../2_far.html"]
    assert targets("index")[1:7] == targets("1_top") + targets("2_far") + targets("8_check")

    notebook, fig2, fig3 = (www / link["href"] for link in page("2_far").select("a[download]"))
    assert fig2.read_bytes() == rlm.data_path("fig2.csv").read_bytes()
    table = tmp_path / "out/tables/fig3.csv" if run else rlm.data_path("fig3.csv")
    assert fig3.read_bytes() == table.read_bytes()

    text = notebook.read_text("utf-8")
    assert tmp_path.name not in text and "papermill" not in text
    cells, written = nbformat.reads(text, 4).cells, chapter(LINKS["beyond/2_far"]).cells
    assert [cell.source for cell in cells] == [cell.source for cell in written]
    assert cells[2].metadata.tags == ["parameters"]
    assert "For Jupyter alone" not in page("2_far").text

    assert f"version {rlm.__version__}" in page("2_far").select_one("footer.bd-footer-content").text
    assert f"version {rlm.__version__}" in page("index").find(id="how-to-cite").text
