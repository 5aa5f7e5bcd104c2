"""The library's modules import each other in one direction only."""

import ast
import os
import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import rlmlib as rlm

PACKAGE = Path(rlm.__file__).parent


# A layer imports only itself and those before it. rlmlib/README.md has the same table.
LAYERS = [
    "_helpers",
    "names grammar sparse layers hierarchy_checks hierarchy lazy ensemble "
    "bias theory corpus children forest unknown numbering tokens",
    "kinds random_hierarchies",
    "sampling literal readers",
    "parsing",
    "exact learning",
    "measures scaling tails sweeps cohorts plot",
    "book claims",
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}


def imports(source, package):
    """The modules or folders at the top of rlmlib that this source imports."""
    tree = ast.parse(source)
    # A kind's methods call on later layers, and import them only then.
    for node in tree.body if package == "rlmlib.kinds" else ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{origin}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if re.match(r"rlmlib\.(?!__)", name))


def needs():
    found = {}
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        used = imports(path.read_text(encoding="utf-8"), ".".join(parts[:-1]))
        found.setdefault(parts[1], set()).update(set(used) - {parts[1]})
    found["grammar"].remove("sparse")  # Within to_sparse alone.
    found["sparse"].remove("hierarchy")  # To open an old pickle alone.
    return found


def upwards(graph):
    return [(a, b) for a, used in graph.items() for b in used if RANK[b] > RANK[a]]


def test_every_module_has_a_layer_and_imports_none_that_comes_later():
    assert needs().keys() == RANK.keys() and not upwards(needs())


@pytest.mark.parametrize(
    "line", ["from ..book import tables", "from .. import book", "import rlmlib.book.tables"]
)
def test_an_import_the_wrong_way_is_caught(line):
    assert upwards({"parsing": set(imports(line, "rlmlib.parsing"))}) == [("parsing", "book")]


def test_there_is_no_circle_within_a_layer():
    graph = needs()
    TopologicalSorter(graph).prepare()
    with pytest.raises(CycleError):
        TopologicalSorter(graph | {"grammar": {"sparse"}}).prepare()


def test_kernels_can_run_as_plain_python_and_nltk_waits_until_it_is_needed():
    code = """
import sys, rlmlib as rlm
grammar = rlm.Ensemble(3, 4, 0.2, 0.2).draw_lazy(1)
print(rlm.sample(grammar, 4, rng=2).words[:6], rlm.sampling.growing._fill.__class__.__name__)
rlm.sample(rlm.Ensemble(16, 4, 0.2, 0.2).draw(1), 4)
assert "nltk" not in sys.modules
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output([sys.executable, "-Wignore", "-c", code], env=environment)
    assert output.split() == b"[0 2 1 0 3 3] function".split()


@pytest.mark.parametrize("package", ["kinds", "sampling", "parsing", "exact", "learning"])
def test_an_init_file_only_exports(package):
    body = ast.parse((PACKAGE / package / "__init__.py").read_text(encoding="utf-8")).body
    assert all(isinstance(node, ast.Expr | ast.ImportFrom | ast.Assign) for node in body)
