"""Run a chapter whole and in silence, so that its audit can use its names."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.utils.capture import capture_output

from .runner import notebooks, parameters


def run_whole(path: Path, namespace: dict[str, Any], given: Mapping[str, Any]) -> None:
    """Run every cell in `namespace`. `given` overrides the chapter's parameters of those names."""
    notebook = notebooks.read(path)
    defaults, quick = parameters.declared(notebook)
    values = quick | {"_quick": quick} if "_quick" in given else {}
    values |= {name: given[name] for name in given.keys() & defaults.keys()}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        with capture_output():
            # One statement at a time, as Jupyter does, so that a function has the same bytecode.
            for statement in ast.parse(cell.source).body:
                exec(compile(ast.Module([statement], []), path.stem, "exec"), namespace)
        plt.close("all")
        if "parameters" in cell.metadata.get("tags", []):
            namespace |= values
