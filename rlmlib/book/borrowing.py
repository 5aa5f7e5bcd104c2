"""Take definitions from another notebook, so that its code is shared rather than copied."""

import ast
import dis
import re
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

_PARAMETERS_CELL = re.compile(r'(?ms)^# %% [^\n]*"parameters".*?(?=^# %%)')


def borrow(path: Path, names: tuple[str, ...], scope: dict[str, Any]) -> list[Any]:
    """Run in `scope` the statements that define `names`, after those that they need."""
    statements = _definitions(path)
    statements.pop("results", None)  # The borrower's own is in the scope.

    def define(name: str) -> None:
        found = statements.pop(name, [])
        if len(found) > 1:
            raise ValueError(f"{path} defines {name} more than once, so it cannot be borrowed")
        for statement in found:
            # One at a time, as Jupyter does: the bytecode is then the same, and so is the cache.
            code = compile(ast.Module([statement], []), str(path), "exec")
            for needed in _globals(code):
                define(needed)
            exec(code, scope)

    for name in names:
        define(name)
        if name not in scope:
            raise ValueError(f"{path} does not define {name} outside its parameters")
    return [scope[name] for name in names]


def _definitions(path: Path) -> dict[str, list[ast.stmt]]:
    """The imports, functions and assignments outside the parameters cell, by the name they bind."""
    found: dict[str, list[ast.stmt]] = {}
    source = _PARAMETERS_CELL.sub("", path.read_text(encoding="utf-8-sig"))
    for statement in ast.parse(source, path).body:
        for name in _bound(statement):
            found.setdefault(name, []).append(statement)
    return found


def _bound(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
        case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            return [name]
    return []


def _globals(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ["LOAD_GLOBAL", "LOAD_NAME"]:
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _globals(step.argval)
