"""A reader's words for the keys of our tables, from `data/words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .tables import data_path

_NUMBERS = re.compile(r"-?\d[\d.e+-]*( to -?\d[\d.e+-]*)?")


@dataclass(frozen=True)
class Wording:
    """The words of one notebook. A key that has none is shown as it is."""

    headings: Mapping[str, str]
    values: Mapping[str, Mapping[str, str]]
    findings: Mapping[str, str]

    def heading(self, key: Any) -> str:
        return self.headings.get(str(key), str(key))

    def finding(self, name: str) -> str:
        return self.findings.get(name, name)

    def value(self, key: Any, value: Any) -> str:
        """One value of a choice, to stand under that choice's heading."""
        stored = setting(value)
        if stored in self.values.get(key, {}):
            return self.values[key][stored]
        if is_number(stored):
            grouped = re.sub(r"(?<![\d.])[1-9]\d{3,}", lambda run: f"{int(run[0]):,}", stored)
            return grouped.replace("-", "−")
        return {"True": "yes", "False": "no"}.get(stored, stored)

    def phrase(self, key: Any, values: Iterable[Any]) -> str:
        """Some values of a choice, to stand alone. The words of a value need no heading."""
        stored = list(map(setting, values))
        listed = " or ".join(self.value(key, each) for each in stored)
        if all(each in self.values.get(key, {}) for each in stored):
            return listed
        return self.heading(key) + (" = " if all(map(is_number, stored)) else ": ") + listed


def setting(value: Any) -> str:
    """One choice as text, as it is stored."""
    if isinstance(value, tuple):
        return " to ".join(map(setting, value))
    return f"{value:.4g}" if isinstance(value, float | np.floating) else str(value)


def is_number(stored: str) -> bool:
    """A number or a range of numbers, which needs no words of its own."""
    return bool(_NUMBERS.fullmatch(stored))


def load(notebook: str = "") -> Wording:
    """The common words, under those that the file gives for this notebook alone."""
    path = data_path("words.toml")
    try:
        stated = _parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    own = stated.get("notebook", {}).get(notebook, {})
    parts = ["headings", "values", "findings"]
    return Wording(*(stated.get(part, {}) | own.get(part, {}) for part in parts))


@lru_cache(maxsize=1)
def _parse(source: str) -> dict[str, Any]:
    stated = tomllib.loads(source)
    _check(stated, "")
    return stated


def _check(table: dict[str, Any], place: str) -> None:
    for key, entry in table.items():
        name = f"{place}.{key}".removeprefix(".")
        if re.fullmatch(r"(notebook\.[^.]+\.)?(headings|findings|values\.[^.]+)", place):
            if not isinstance(entry, str):
                raise ValueError(f"{name} must be words in quotes. A key with a dot needs them too")
        elif isinstance(entry, dict):
            _check(entry, name)
        else:
            raise ValueError(f"{name} must stand under [headings], [findings] or [values.CHOICE]")
