"""Lay out what Sphinx reads: the notebooks, the manual, and a first page that lists them."""

import base64
import mimetypes
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ... import __version__
from .. import layout
from ..runner import notebooks
from ..runner.contents import PARTS
from . import downloads

_CHECKS = "manual/checks"
_TAKEN = ["index", "search", "genindex", "self"]  # Names that mean something to Sphinx.
_FOLDERS = re.compile(r"""(?<=['"])(?:/|[A-Za-z]:\\)[^'"]*[/\\]""")  # Those of an absolute path.
_TITLE = re.compile("(?m)^# ")
_DIRECTIVE = re.compile(
    r"(?m)^([ >]*(?:`{3,}|~{3,}) *)\{([^}`\n]*)\}"
)  # To Jupyter, a block of code.
_RELATIVE = re.compile(r"\]\(<?+(?!\w+:)")  # The start of a link to a file.
_PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\s[^>]*?src=["'])([^"')\s]+)""")


def stage(paths: Iterable[Path], folder: Path) -> dict[str, str]:
    """Returns each page's name under its path in the repository, by which links know it."""
    (folder / "manual").mkdir(parents=True)
    (offered := folder / downloads.FOLDER).mkdir()
    book, places = {}, {}
    for path in sorted(paths, key=lambda path: path.name):
        notebook = notebooks.read(path)
        # A run's notebooks lie side by side, wherever they came from.
        home = Path(notebook.metadata.get("papermill", {}).get("input_path") or path).parent
        places[path.stem] = f"{home.name}/" if layout.top(home) != home else ""
        downloads.offer_notebook(notebook, offered / f"{_name(path.stem)}.ipynb")
        downloads.offer_tables(notebook, path.parent / "tables", offered)
        book[path.stem] = _as_page(notebook, path.stem, home)
    pages = {f"notebooks/{places[stem]}{stem}.ipynb": _name(stem) for stem in book}
    parts: dict[str, list[str]] = {part: [] for part in [*PARTS.values(), "Notebooks"]}
    for stem, notebook in book.items():
        parts[PARTS.get(notebook.metadata.get("rlm", {}).get("part"), "Notebooks")] += [_name(stem)]
    manual = _manual(folder)
    checks = parts.pop("Checks")
    if checks:
        listed = _toctree([f"/{name}" for name in checks], ":maxdepth: 1")
        (folder / f"{_CHECKS}.md").write_text(_text("checks.md") + listed, encoding="utf-8")
    parts["The manual"] = [*manual.values()]
    parts["Look it up"] = ["reference/index", *[_CHECKS] * bool(checks)]
    nbformat.write(_first_page(book, places, parts), folder / "index.ipynb")
    for stem, notebook in book.items():
        nbformat.write(_folded(notebook), folder / f"{_name(stem)}.ipynb")
    return pages | manual


def _name(stem: str) -> str:
    return f"{stem}-notebook" if stem.lower() in _TAKEN else stem


def _text(name: str) -> str:
    return (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")


def _toctree(names: list[str], options: str) -> str:
    return "\n".join(["\n```{toctree}", options, "", *names, "```\n"])


def _manual(folder: Path) -> dict[str, str]:
    """Copy the pages that the manual's contents link to, and keep their order."""
    own = layout.book()
    root = own if (own / "notebooks/manual/README.md").is_file() else layout.SHIPPED
    contents = (root / "notebooks/manual/README.md").read_text(encoding="utf-8")
    pages = {}
    for link in ["README.md", *re.findall(r"\]\(([\w./-]+\.md)", contents)]:
        path = Path(os.path.normpath(f"notebooks/manual/{link}"))
        name = path.stem if path.stem != "README" else path.parent.name
        pages[path.as_posix()] = page = "manual/index" if name == "manual" else f"manual/{name}"
        source = (layout.PACKAGE.parent if path.parts[0] == "rlmlib" else root) / path
        (folder / f"{page}.md").write_bytes(source.read_bytes())
    return pages


def _as_page(notebook: NotebookNode, stem: str, home: Path) -> NotebookNode:
    """With its pictures inside it, and a title, which for a chapter starts with its number."""
    notebook.cells = [c for c in notebook.cells if "remove-cell" not in c.metadata.get("tags", [])]
    notebook.metadata.pop("widgets", None)
    notebook.metadata.setdefault("language_info", {"name": "python"})
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = _DIRECTIVE.sub(r"\1\2", _with_pictures(cell, home))
    titled = next((cell for cell in prose if _TITLE.search(cell.source)), None)
    number = re.match(r"(\d+[a-z]?|[A-Z])_", stem)
    if not titled:
        notebook.cells.insert(0, new_markdown_cell("# " + re.sub(r"([^\w ])", r"\\\1", stem)))
    elif number and "rlm" in notebook.metadata:
        titled.source = _TITLE.sub(f"# {number[1]}. ", titled.source, count=1)
    return notebook


def _with_pictures(cell: NotebookNode, home: Path) -> str:
    def inline(found: re.Match[str]) -> str:
        name = unquote(found[2])
        forms = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
        kind = mimetypes.guess_type(name)[0] or ""
        if not forms and kind.startswith("image/") and os.path.isfile(home / name):
            forms = {kind: base64.b64encode((home / name).read_bytes()).decode()}
        addresses = (f"data:{kind};base64,{''.join(data.split())}" for kind, data in forms.items())
        return found[1] + next(addresses, found[2])

    return _PICTURE.sub(inline, cell.source)


def _folded(notebook: NotebookNode) -> NotebookNode:
    """Code that shows nothing shares the next cell's fold."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):  # A page may be passed on.
            cell.source = _FOLDERS.sub(".../", cell.source)
        if cell.cell_type == "code" and cells and cells[-1].get("outputs") == []:
            cell.source = f"{cells.pop().source}\n\n\n{cell.source}"
        cell.metadata = {"tags": ["hide-input"]}
        cells.append(cell)
    return new_notebook(cells=cells, metadata=notebook.metadata)


def _first_page(
    book: dict[str, NotebookNode], places: dict[str, str], parts: dict[str, list[str]]
) -> NotebookNode:
    """What this is, the cells that are tagged `front`, the contents, and how to cite."""
    cells = [new_markdown_cell(_text("opening.md"))]
    for stem in sorted(book, key=lambda stem: stem != "B_explorer"):
        for cell in book[stem].cells:
            if "front" in cell.metadata.get("tags", []):
                source = cell.source.replace("](#", f"]({quote(stem)}.ipynb#")
                source = _RELATIVE.sub(rf"\g<0>{places[stem]}", source)
                cells += [nbformat.from_dict(cell | {"source": source, "id": f"{len(cells)}"})]
                cells[-1].metadata = {"tags": ["remove-input"]}
    contents = (_toctree(n, f":caption: {part}\n:maxdepth: 1") for part, n in parts.items() if n)
    closing = _text("closing.md").format(contents="".join(contents), version=__version__)
    return new_notebook(cells=[*cells, new_markdown_cell(closing)])
