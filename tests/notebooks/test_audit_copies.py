"""Two audits hold copies of their chapters' functions, since following would run them again."""

import ast

from sources import cells


def functions(name):
    parts = (part for source in cells(name) for part in ast.parse(source).body)
    return {part.name: ast.dump(part) for part in parts if isinstance(part, ast.FunctionDef)}


def test_the_audit_has_the_chapters_network():
    chapter, audit = functions("6a_neural_learners"), functions("8n_audit_neural")
    for name in ["new_network", "forward", "loss", "lesson", "inputs", "training", "divergence"]:
        assert audit[name] == chapter[name], name


def test_the_audit_has_the_chapters_paths_of_growth():
    chapter, audit = functions("4d_cool_or_grow"), functions("8o_audit_growth")
    for name in ["grown_up", "part_of", "sizes_at", "cooling", "growth", "extensive_growth"]:
        assert audit[name] == chapter[name], name
