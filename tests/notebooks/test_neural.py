"""The neural audit holds a copy of its chapter's network, since following would train again."""

import ast

from sources import cells


def functions(name):
    parts = (part for source in cells(name) for part in ast.parse(source).body)
    return {part.name: ast.dump(part) for part in parts if isinstance(part, ast.FunctionDef)}


def test_the_audit_has_the_chapters_network():
    chapter, audit = functions("6a_neural_learners"), functions("8n_audit_neural")
    for name in ["new_network", "forward", "loss", "lesson", "inputs", "training", "divergence"]:
        assert audit[name] == chapter[name], name
