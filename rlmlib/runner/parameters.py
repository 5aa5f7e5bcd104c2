"""A notebook's parameters: their defaults, their quick values, and values from the command line."""

import ast
import math
import re
from typing import Any

from nbformat import NotebookNode


def declared(notebook: NotebookNode) -> tuple[dict[str, Any], dict[str, Any]]:
    """The defaults, and the values for `--quick`: a line's comment may end in `quick: VALUE`."""
    defaults, quick = {}, {}
    for cell in notebook.cells:
        if "parameters" not in cell.metadata.get("tags", []):
            continue
        for statement in ast.parse(cell.source).body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    try:
                        defaults[name] = ast.literal_eval(value or "None")
                    except ValueError:
                        defaults[name] = ...  # An expression, whose type we cannot know.
                    line = cell.source.splitlines()[(statement.end_lineno or 1) - 1]
                    if found := re.search(r"#.*\bquick: (.+)$", line):
                        quick[name] = ast.literal_eval(found[1])
    return defaults, quick


def typed(name: str, text: str, default: Any) -> Any:
    """Read `text` as a value of the default's type. A default of None stands for optional text."""
    try:
        return _convert(text, default)
    except (ValueError, SyntaxError, OverflowError):
        raise ValueError(
            f"{name} must be {_kind(default)}, like {default!r}, not {text!r}"
        ) from None


def _convert(text: str, default: Any) -> Any:
    word = text.strip().lower()
    match default:
        case None:
            return None if word in ["none", "null", ""] else text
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
        case [first, *_]:
            if word[:1] + word[-1:] not in ["[]", "()"]:
                raise ValueError(text)
            example = 0.0 if any(isinstance(item, float) for item in default) else first
            items = text.strip()[1:-1].rstrip(", ").split(",")
            return [_convert(item.strip(" '\""), example) for item in items]
    return ast.literal_eval(text)


def _kind(default: Any) -> str:
    kinds = {bool: "true or false", int: "a whole number", float: "a number", list: "a list"}
    return kinds.get(type(default), "a Python value")
