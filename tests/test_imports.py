"""The library's modules import each other in one direction only."""

import ast
import os
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import rlmlib as rlm

PACKAGE = Path(rlm.__file__).parent


def needs():
    """For each module or folder at the top of the package, the others that it imports anywhere."""
    found = {}
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                names = [node.module] if node.module else [alias.name for alias in node.names]
                found.setdefault(parts[0], set()).update(name.split(".")[0] for name in names)
    return found


def test_there_is_no_circle_of_imports():
    graph = needs()
    TopologicalSorter(graph).prepare()
    with pytest.raises(CycleError):
        TopologicalSorter(graph | {"grammar": {"sparse"}}).prepare()


def test_kernels_can_run_as_plain_python_and_nltk_waits_until_it_is_needed():
    code = """
import sys, rlmlib as rlm
grammar = rlm.Ensemble(3, 4, 0.2, 0.2).draw_lazy(1)
print(rlm.sample(grammar, 4, rng=2).words[:6], rlm.sampling._fill.__class__.__name__)
rlm.sample(rlm.Ensemble(16, 4, 0.2, 0.2).draw(1), 4)
assert "nltk" not in sys.modules
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output([sys.executable, "-Wignore", "-c", code], env=environment)
    assert output.split() == b"[0 2 1 0 3 3] function".split()
