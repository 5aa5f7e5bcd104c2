"""Run Sphinx on the staged pages, and put its site in place."""

import io
import logging
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx

from ..runner.progress import Progress
from . import conf, destination, downloads, reference
from .finish import finish, index_terms
from .sources import stage

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def build(notebooks: Iterable[Path], folder: Path, strict: bool = False) -> Path:
    """Replace the site in `folder` with one of these executed notebooks. Returns its first page."""
    destination.check(folder)
    with tempfile.TemporaryDirectory() as scratch:
        source, html, trees = (Path(scratch, name) for name in ["source", "html", "trees"])
        pages = stage(notebooks, source)
        reference.write(source / "reference")
        here, warnings = Path(__file__).parent, io.StringIO()
        app = Sphinx(source, here, html, trees, "html", status=None, warning=warnings)
        app.connect("html-page-context", partial(finish, pages=pages, strict=strict))
        app.connect("doctree-read", index_terms)
        app.connect("autodoc-process-signature", reference.shorten)
        _build_with_progress(app)
        print(
            _COLOUR.sub("", warnings.getvalue()).replace(f"{source}/", ""), end="", file=sys.stderr
        )
        if strict and warnings.getvalue():
            raise ValueError("The site was not written, because --strict allows no warning")
        # MathJax is 24 MB, and this one file is all that a page needs.
        shutil.copy(conf.MATHJAX, html / "_static")
        shutil.copytree(source / downloads.FOLDER, html / downloads.FOLDER, dirs_exist_ok=True)
        destination.replace(folder, html)
    return folder / "index.html"


class _FailedWrites(logging.Handler):
    """Sphinx only warns of a file that it could not write, as on a full disk."""

    def emit(self, record: logging.LogRecord) -> None:
        for cause in record.args or ():
            if isinstance(cause, OSError) and not isinstance(cause, FileNotFoundError):
                raise cause


def _build_with_progress(app: Sphinx) -> None:
    progress, done = Progress(), {"Reading": 0, "Writing": 0}

    def count(step: str, *_: object) -> None:
        if not done[step]:
            progress.clear()
            print(f"{step} {len(app.env.found_docs)} pages ...", flush=True)
        done[step] += 1
        progress.show(f"[{done[step]} of {len(app.env.found_docs)}]")

    app.connect("source-read", partial(count, "Reading"))
    app.connect("doctree-resolved", partial(count, "Writing"))
    logging.getLogger("sphinx").addHandler(handler := _FailedWrites(logging.WARNING))
    try:
        app.build()
    finally:
        logging.getLogger("sphinx").removeHandler(handler)
        progress.clear()
