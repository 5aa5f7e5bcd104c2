"""Read and copy notebooks, and put a finished run's outputs under version control."""

import difflib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from ..._helpers.files import copy_all
from .. import outputs
from ..layout import FOLDERS, SHIPPED, book, listed, top


def is_chapter(path: Path) -> bool:
    ours = top(path.parent).resolve() == (book() / "notebooks").resolve()
    return ours and path.stem in listed(SHIPPED)


def data_folder(path: Path) -> Path:
    """Where a notebook's committed tables belong."""
    return top(path.parent).parent / "data"


def nearest(name: str, known: Iterable[str]) -> str:
    lowered = {candidate.lower(): candidate for candidate in known}
    found = difflib.get_close_matches(name.lower(), lowered, n=1, cutoff=0)
    return f" The nearest is {lowered[found[0]]}." if found else ""


def read(path: Path, header_only: bool = False) -> NotebookNode:
    try:
        form = ".ipynb" if path.suffix in ["", ".json"] else path.suffix
        text = path.read_text(encoding="utf-8-sig")
        if header_only and form == ".py":
            text = text.partition("\n# %%")[0]
        return NotebookNode(jupytext.reads(text, fmt=form, as_version=4))
    except Exception as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from error


def metadata(path: Path) -> dict[str, Any]:
    """A script's header alone is far quicker to read than its cells."""
    return dict(read(path, header_only=True).metadata)


def tidy(executed: NotebookNode, source: NotebookNode) -> NotebookNode:
    """The source with the outputs of a run, and nothing that changes from one run to the next."""
    source.cells, ran = (
        [c for c in notebook.cells if "injected-parameters" not in c.metadata.get("tags", [])]
        for notebook in [source, executed]
    )
    count = 0
    for position, (cell, result) in enumerate(zip(source.cells, ran, strict=True)):
        cell.id = f"cell-{position}"
        # Without the blank lines, JupyterLab refuses an .ipynb that is newer than its script.
        kept = ["tags", "lines_to_next_cell"]
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in kept and v != []}
        if cell.cell_type != "code":
            continue
        cell.execution_count = count = count + 1
        cell.outputs = []
        for output in result.outputs:
            if "application/vnd.jupyter.widget-view+json" in output.get("data", {}):
                continue
            if "execution_count" in output:
                output.execution_count = count
            if "name" in output and cell.outputs and cell.outputs[-1].get("name") == output.name:
                cell.outputs[-1].text += output.text
            else:
                cell.outputs.append(output)
    source.metadata.get("jupytext", {}).pop("text_representation", None)
    source.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return source


def refresh(path: Path, executed: NotebookNode, out: Path) -> None:
    """Replace the committed .ipynb, and the tables and figures of `data`, with a run's."""
    data = data_folder(path)
    tables, figures = (outputs.own(out / kind, path.stem) for kind in ["tables", "figures"])
    targets = {file: data / path.stem / file.name for file in tables.glob("*")}
    shown = {figures / figure.name: figure for figure in data.glob("*.png")}
    targets |= {file: figure for file, figure in shown.items() if file.is_file()}
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(tidy(executed, read(path)), twin := Path(folder, "twin.ipynb"))
        copy_all(targets | {twin: path.with_suffix(".ipynb")})


def copy(destination: Path) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks and data. Return the files written, and those that were already there."""
    patterns = [f"notebooks/{folder}/*.*" for folder in [".", *FOLDERS, "manual"]]
    files = {
        file: destination / file.relative_to(SHIPPED)
        for pattern in [*patterns, "data/**/*.*"]
        for file in sorted(SHIPPED.glob(pattern))
        if file.is_file()
    }
    # A new half of a Jupytext pair would overwrite the user's half when next opened.
    twins = {".py": ".ipynb", ".ipynb": ".py", ".csv": ".json", ".json": ".csv"}
    kept = [
        target
        for target in files.values()
        if os.path.lexists(target)
        or target.with_suffix(twins.get(target.suffix, target.suffix)).exists()
    ]
    new = {file: target for file, target in files.items() if target not in kept}
    copy_all(new)
    return list(new.values()), kept
