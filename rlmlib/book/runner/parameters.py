"""A notebook's parameters: their defaults, their quick values, and values from the command line."""

import ast
import math
import os
import re
from contextlib import suppress
from pathlib import Path
from types import EllipsisType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

_UNREADABLE = ValueError, SyntaxError, TypeError
_FLAT = [{bool}, {int}, {float}, {int, float}, {str}]  # Items of the lists that we can check.


def is_python(notebook: NotebookNode) -> bool:
    return notebook.metadata.get("kernelspec", {}).get("language", "python").lower() == "python"


def declared(notebook: NotebookNode) -> tuple[dict[str, Any], dict[str, Any]]:
    """The defaults, and the values for `--quick`: a line's comment may end in `quick: VALUE`.

    A default whose type we cannot know, such as an expression, is `...`.
    """
    defaults: dict[str, Any] = {}
    quick = {}
    for cell in notebook.cells:
        if cell.cell_type != "code" or "parameters" not in cell.metadata.get("tags", []):
            continue
        if not is_python(notebook):
            defaults |= dict.fromkeys(re.findall(r"(?m)^([\w.]+) *(?:=|<-)", cell.source), ...)
            continue
        code = TransformerManager().transform_cell(cell.source)  # Magics become Python.
        for statement in ast.parse(code).body:
            if not isinstance(statement, ast.Assign | ast.AnnAssign):
                continue
            line = code.split("\n")[(statement.end_lineno or 1) - 1]
            for name in ast.walk(statement):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    defaults[name.id] = _default(statement, name)
                    if found := re.search(r"#.*\bquick: (.+)$", line):
                        with suppress(*_UNREADABLE):  # Then the comment is prose.
                            quick[name.id] = ast.literal_eval(found[1])
    return defaults, quick


def _default(statement: ast.Assign | ast.AnnAssign, name: ast.Name) -> Any:
    with suppress(*_UNREADABLE):
        value = ast.literal_eval(statement.value or "None")
        if isinstance(statement, ast.Assign):
            return value if name in statement.targets else ...
        numeric = re.search(r"\b(int|float|bool)\b", ast.unparse(statement.annotation))
        return ... if value is None and numeric else value
    return ...


def assignments(values: dict[str, Any]) -> str:
    """Code that sets these values. papermill's own would turn tuples, sets and keys into text."""
    lines = ["# Parameters"]
    for name, value in values.items():
        tree = ast.parse(repr(value))
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in ["inf", "nan"]:
                node.id = f"float({node.id!r})"
        lines.append(f"{name} = {ast.unparse(tree)}")
    return "\n".join(lines)


def typed(name: str, text: str, default: Any) -> Any:
    """Read `text` as a value of the default's type. A default of None stands for optional text."""
    try:
        return _convert(text, default)
    except (*_UNREADABLE, OverflowError):
        raise ValueError(
            f"{name} must be {_kind(default)}, like {default!r}, not {text!r}"
        ) from None


def seen_from(folder: Path, path: str) -> str:
    """A path of the shell's, for a notebook that runs in `folder`."""
    return path if folder.resolve() == Path.cwd() else os.path.abspath(path)


def with_paths(value: Any, default: Any, folder: Path) -> Any:
    """The value, with the shell's paths in it as `seen_from` gives them.

    Text is a path if it names a file or a folder, or a new file in a folder. It is none if the
    default is a plain word, such as "Mother".
    """
    if isinstance(value, list | tuple):
        example = default[0] if isinstance(default, list | tuple) and default else None
        return type(value)(with_paths(item, example, folder) for item in value)
    word = isinstance(default, str) and default.isalnum() and not (folder / default).exists()
    if word or not isinstance(value, str):
        return value
    new_file = re.search(r"\.[a-z]{1,6}$", value) and os.path.isdir(os.path.dirname(value) or ".")
    return seen_from(folder, value) if new_file or os.path.exists(value) else value


def _convert(text: str, default: Any) -> Any:
    word = text.strip().lower()
    match default:
        case None if word in ["none", "null", ""]:
            return None
        case None if word[0] not in "[({":  # A folder may be called 2024.
            return text
        case None | EllipsisType():
            with suppress(*_UNREADABLE):
                return ast.literal_eval(text)
            return text
        case str():
            return text
        case bool():
            return bool(["false", "true", "no", "yes", "0", "1"].index(word) % 2)
        case int():
            if not float(word).is_integer():
                raise ValueError(text)
            return int(word) if word.isdecimal() else int(float(word))
        case float():
            if math.isnan(float(word)):
                raise ValueError(text)
            return float(word)
        case [first, *_] if {type(item) for item in default} in _FLAT:
            if word[:1] + word[-1:] not in ["[]", "()"]:
                raise ValueError(text)
            example = 0.0 if any(isinstance(item, float) for item in default) else first
            inside = text.strip()[1:-1]
            items = [item.strip(" '\"") for item in inside.rstrip(", ").split(",")]
            with suppress(*_UNREADABLE):  # Otherwise they are bare words, such as inf or MOT.
                items = [str(item) for item in ast.literal_eval(f"[{inside}]")]
            return type(default)(_convert(item, example) for item in items)
    return ast.literal_eval(text)


def _kind(default: Any) -> str:
    kinds = {bool: "true or false", int: "a whole number", float: "a number", list: "a list"}
    return kinds.get(type(default), "a Python value")
