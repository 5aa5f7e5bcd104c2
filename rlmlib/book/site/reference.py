"""The reference: a page for each job in reference.toml, which Sphinx fills from the docstrings."""

import inspect
import pkgutil
import tomllib
from pathlib import Path

_INDEX = """Reference
=========

Every public name of `rlmlib` is here, by the job that it does. The examples assume
`import numpy as np` and `import rlmlib as rlm`. In a notebook, `help(rlm.sample)` shows the same
text.

.. toctree::
   :hidden:

"""


def write(folder: Path) -> None:
    jobs = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["job"]
    folder.mkdir()
    index = _INDEX + "".join(f"   {job['page']}\n" for job in jobs)
    for job in jobs:
        listed = "".join(f"   {name}\n" for name in job["names"])
        summary = f"{job['about']}\n\n.. currentmodule:: rlmlib\n\n.. autosummary::\n"
        summary += f"   :signatures: none\n\n{listed}\n"
        index += "\n" + _heading(job["title"], "-") + summary
        page = _heading(job["title"], "=") + summary + "".join(map(_entry, job["names"]))
        (folder / f"{job['page']}.rst").write_text(page, encoding="utf-8")
    (folder / "index.rst").write_text(index, encoding="utf-8")


def _heading(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}\n\n"


def _entry(name: str) -> str:
    value = pkgutil.resolve_name(name := f"rlmlib.{name}")
    if inspect.isclass(value):
        return f".. autoclass:: {name}\n   :members:\n   :show-inheritance:\n\n"
    if callable(value):
        return f".. autofunction:: {name}\n\n"
    return f".. autodata:: {name}\n   :no-value:\n\n"
