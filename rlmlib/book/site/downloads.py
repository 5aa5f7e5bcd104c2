"""What a reader can take away from a page: its notebook, and the numbers behind each figure."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ..tables import data_path

FOLDER = "_downloads"
_LOADED = re.compile(r"""results\.load\(["'](\w+)["']\)""")
_OF_A_RUN = {"injected-parameters", "papermill-error-cell-tag"}


def offer_notebook(notebook: NotebookNode, target: Path) -> None:
    """Its prose and code alone, since what a run adds may hold the paths of its machine."""
    cells = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if _OF_A_RUN.isdisjoint(tags):
            bare = new_code_cell(cell.source) if cell.cell_type == "code" else cell
            cells.append(nbformat.from_dict(bare | {"metadata": {"tags": tags}}))
    kept = {key: value for key, value in notebook.metadata.items() if key in ["kernelspec", "rlm"]}
    nbformat.write(new_notebook(cells=cells, metadata=kept), target)


def offer_tables(notebook: NotebookNode, tables: Path, folder: Path) -> None:
    """Link a figure to the table that its cell loads: that in `tables`, or the committed one."""
    for cell in notebook.cells:
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            for name in (f"{stem}.csv" for stem in _LOADED.findall(cell.source)):
                table = tables / name if (tables / name).is_file() else data_path(name)
                if table.is_file():
                    shutil.copyfile(table, folder / name)
                    shown = {"text/html": link(name, f"The numbers of this figure: {name}")}
                    cell.outputs.append(new_output("display_data", shown))


def link(address: str, label: str) -> str:
    anchor = f'<a class="internal" download href="{FOLDER}/{address}">{label}</a>'
    return f'<div class="take-away">{anchor}</div>'
