"""Keep apart what the present `rlm run` has written."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._helpers.files import copy_all, replacing
from . import layout


@contextmanager
def run(kind: str, out: Path = Path("out")) -> Iterator[None]:
    """Tell the kernels started in this block that they belong to one `rlm run`."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RLMLIB_RUN=folder, RLMLIB_RUN_KIND=kind, RLMLIB_OUT=str(out.absolute()))
        try:
            yield
        finally:
            del os.environ["RLMLIB_RUN"], os.environ["RLMLIB_RUN_KIND"], os.environ["RLMLIB_OUT"]


def run_kind() -> str | None:
    """One of "full", "trial" (with --quick or -p) and "refresh"; None outside `rlm run`."""
    return os.environ.get("RLMLIB_RUN_KIND")


def default_folder() -> str:
    """Where results go if a notebook gives no `out`. The book's three folders share one."""
    return os.environ.get("RLMLIB_OUT", f"{layout.up()}out")


def own(folder: Path, notebook: str = "") -> Path:
    """Where this run keeps its copy of what it wrote to `folder`, which other runs may share.

    With a notebook's name, only what that notebook wrote.
    """
    key = os.fsencode(folder.resolve() / notebook)
    return Path(os.environ["RLMLIB_RUN"], hashlib.sha256(key).hexdigest())


def sweep_rows(notebook: str) -> Path:
    """Where a notebook's sweeps leave their rows, until this run ends."""
    return Path(os.environ["RLMLIB_RUN"], "rows", notebook)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """As `replacing`, for a result: the run keeps a copy."""
    with replacing(path) as draft:
        yield draft
        if run_kind():
            for notebook in {"", os.environ.get("RLMLIB_NOTEBOOK", "")}:
                copy_all({draft: own(path.parent, notebook) / path.name})
