"""A reader's words for the keys of our tables, from `data/words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .tables import data_path

_NUMBER = r"-?\d+(\.\d+)?(e[+-]\d+)?"
_NUMBERS = re.compile(f"{_NUMBER}( to {_NUMBER})?")
# Other long numbers may be years, or the names of children or of files.
_ROUND = re.compile(r"(?<![\d.])[1-9]\d+00(?![\d.])")


@dataclass(frozen=True)
class Wording:
    """The words of one notebook. A key that has none is shown as it is."""

    headings: Mapping[str, str]
    values: Mapping[str, Mapping[str, str]]
    findings: Mapping[str, str]
    quantities: Mapping[str, str]

    def heading(self, key: Any) -> str:
        return self.headings.get(str(key), str(key))

    def finding(self, name: str) -> str:
        return self.findings.get(name, name)

    def value(self, key: Any, value: Any) -> str:
        """One value of a choice, to stand under that choice's heading."""
        stored = setting(value)
        if stored in self.values.get(key, {}):
            return self.values[key][stored]
        if _NUMBERS.fullmatch(stored):
            return _ROUND.sub(lambda run: f"{int(run[0]):,}", stored).replace("-", "−")
        return {"True": "yes", "False": "no"}.get(stored, stored)

    def phrase(self, key: Any, values: Iterable[Any]) -> str:
        """Some values of a choice, to stand alone. The words of a value need no heading."""
        stored = list(map(setting, values))
        listed = " or ".join(self.value(key, each) for each in stored)
        if all(any(map(str.isalpha, self.values.get(key, {}).get(each, ""))) for each in stored):
            return listed
        equal = all(re.fullmatch(_NUMBER, each) for each in stored)
        return self.heading(key) + (" = " if equal else ": ") + listed


def setting(value: Any) -> str:
    """One choice as text, as it is stored."""
    if isinstance(value, tuple):
        return " to ".join(map(setting, value))
    return f"{value:.4g}" if isinstance(value, float | np.floating) else str(value)


def load(notebook: str = "") -> Wording:
    """The common words, under those that the file gives for this notebook alone."""
    path = data_path("words.toml")
    try:
        stated = _parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    own = stated.get("notebook", {}).get(notebook, {})
    headings, findings, quantities = (
        stated.get(part, {}) | own.get(part, {}) for part in ["headings", "findings", "quantities"]
    )
    common, mine = stated.get("values", {}), own.get("values", {})
    values = {key: common.get(key, {}) | mine.get(key, {}) for key in common | mine}
    return Wording(headings, values, findings, quantities)


@lru_cache(maxsize=1)
def _parse(source: str) -> dict[str, Any]:
    stated = tomllib.loads(source)
    own = _table(stated.get("notebook", {}), "notebook")
    for place, tables in {"": stated, **{f"notebook.{k}.": v for k, v in own.items()}}.items():
        for part, table in _table(tables, place).items():
            if part == "values":
                for choice, words in _table(table, f"{place}values").items():
                    _check(words, f"{place}values.{choice}")
            elif part in ["headings", "findings", "quantities"]:
                _check(table, place + part)
            elif place + part != "notebook":
                raise ValueError(f"{place}{part} is not headings, values, findings or quantities")
    return stated


def _table(entry: Any, place: str) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise ValueError(f"{place.rstrip('.')} must be a table of keys and their words")
    return entry


def _check(words: Any, place: str) -> None:
    for key, entry in _table(words, place).items():
        if not isinstance(entry, str):
            raise ValueError(f"{place}.{key} must be words in quotes. So must a key with a dot")
