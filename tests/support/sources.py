"""The notebooks' sources, for tests that run their cells in this process."""

from functools import cache
from pathlib import Path

import jupytext

from rlmlib.book import layout
from rlmlib.book.runner import parameters

ROOT = Path(__file__).parents[2]
PATHS = layout.listed(ROOT)
NOTEBOOKS = list(PATHS.values())


@cache
def script(path):
    """A notebook's script, which tests share and so must not change."""
    return jupytext.read(path)


def cells(name, **given):
    """The code of each cell, with the quick parameters, and any that are given."""
    notebook = script(PATHS[name])
    defaults, quick = parameters.declared(notebook)
    values = quick | {"_quick": quick} | {key: given[key] for key in given if key in defaults}
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            yield cell.source + "".join(f"\n{key} = {value!r}" for key, value in values.items())
        elif cell.cell_type == "code":
            yield cell.source
