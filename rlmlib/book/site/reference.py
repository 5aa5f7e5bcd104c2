"""The reference: a page for each job in reference.toml, which Sphinx fills from the docstrings."""

import inspect
import pkgutil
import re
import tomllib
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike
from sphinx.util.typing import stringify_annotation

from ..._helpers.checks import Seed

_INDEX = """Reference
=========

Every public name of `rlmlib` is here, by the job that it does. The examples assume
`import numpy as np` and `import rlmlib as rlm`. In a notebook, `help(rlm.sample)` shows the same
text. A `Seed` is an integer, a NumPy `Generator` or `SeedSequence`, or `None` for a fresh draw.

.. toctree::
   :hidden:

"""
_NEVER_CALLED = ["rlmlib.Hierarchy", "rlmlib.Posterior"]  # Functions make these.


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
        signature = "()" * (name in _NEVER_CALLED)
        bases = "   :show-inheritance:\n" * (value.__mro__[1].__name__ not in ["object", "Frozen"])
        return f".. autoclass:: {name}{signature}\n   :members:\n{bases}\n"
    if callable(value):
        return f".. autofunction:: {name}\n\n"
    return f".. autodata:: {name}\n" + "   :no-value:\n" * isinstance(value, dict) + "\n"


def shorten(*event: Any) -> tuple[str | None, str | None]:
    """A signature as its source has it: with aliases not spelled out, and no private parameter."""
    *_, signature, returns = event
    if signature:
        for short, alias in {"ArrayLike": ArrayLike, "Seed": Seed}.items():
            signature = signature.replace(stringify_annotation(alias, "smart"), short)
        signature = re.sub(r", \*, _.*\)$", ")", signature).replace("<factory>", "...")
    return signature, returns
