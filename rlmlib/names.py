"""Names of words and symbols. Grammars and corpora meet by these strings, never by index."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

RARE = "<unk>"  # A vocabulary that has this word reads every word that it lacks as this one.


@dataclass(frozen=True)
class NumberedNames(Sequence[str]):
    """The default names w0, w1, ... Each is made on demand, since there may be 10^9."""

    prefix: str
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        found = range(self.size)[index]
        if isinstance(found, range):
            return tuple(f"{self.prefix}{i}" for i in found)
        return f"{self.prefix}{found}"

    def find(self, name: object) -> int:
        """The index of `name`, or -1."""
        digits = str(name).removeprefix(self.prefix)
        if digits.isdecimal() and len(digits) < 20 and int(digits) < self.size:
            return int(digits) if self[int(digits)] == name else -1
        return -1

    def __contains__(self, name: object) -> bool:
        return self.find(name) >= 0

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        if (found := self.find(value)) not in range(self.size)[start:stop]:
            raise ValueError(f"{value!r} is not among the names")
        return found


class _Distinct(tuple[str, ...]):
    """Names that `checked` has passed, and need not look through again."""


def checked(argument: str, names: Iterable[str] | None, size: int, prefix: str) -> Sequence[str]:
    """`size` distinct names: those given, or numbered ones."""
    if names is None:
        return NumberedNames(prefix, size)
    if not isinstance(names, NumberedNames | _Distinct):
        names = _Distinct(_in_order(argument, names))
        if not all(isinstance(name, str) and name for name in names):
            raise ValueError(f"{argument} must hold strings, none of them empty")
        if len(set(names)) < len(names):
            raise ValueError(f"{argument} holds {Counter(names).most_common(1)[0][0]!r} twice")
    if len(names) != size:
        raise ValueError(f"{argument} has {len(names)} names, but {size} are needed")
    return names


def _in_order(argument: str, names: Iterable[Any]) -> Iterable[Any]:
    if isinstance(names, set | frozenset):
        raise ValueError(f"{argument} is a set, which has no order: pass sorted({argument})")
    if isinstance(names, Mapping) and not isinstance(names, Counter) and any(names.values()):
        if set(names.values()) != set(range(len(names))):
            raise ValueError(f"{argument} must number its names from 0 to {len(names) - 1}")
        return sorted(names, key=names.__getitem__)
    return names


def by_name(argument: str, table: Any, rows: Any, columns: Any) -> Any:
    """A data frame in the order of these names. Its labels 0, 1, 2, ... are positions."""
    if not hasattr(table, "loc"):
        return table
    for axis, (labels, given) in enumerate(zip(table.axes, [rows, columns])):
        if given is not None and list(labels) != list(range(len(labels))):
            wanted = list(_in_order(argument, given))
            if odd := sorted(map(repr, set(wanted) ^ set(labels))):
                raise ValueError(
                    f"The {['rows', 'columns'][axis]} of {argument} must have the grammar's names, "
                    f"but only one of the two has {odd[0]}"
                )
            table = table.loc(axis=axis)[wanted]
    return table


def same(first: Sequence[str], second: Sequence[str]) -> bool:
    if type(first) is type(second) or len(first) != len(second):
        return first == second
    return tuple(first) == tuple(second)


def fresh(name: str, taken: dict[str, None]) -> str:
    """`name`, lengthened until it is new, and added to `taken`."""
    while name in taken:
        name += "_"
    taken[name] = None
    return name


def positions(wanted: Iterable[str], names: Sequence[str]) -> np.ndarray:
    """The index in `names` of each wanted string, or -1 where it is missing."""
    if isinstance(names, NumberedNames):
        return np.array([names.find(name) for name in wanted], dtype=np.int64)
    fixed = names if isinstance(names, tuple) else tuple(names)
    index = _index(_Itself(id(fixed), fixed))
    return np.array([index.get(name, -1) for name in wanted], dtype=np.int64)


def renumbered(numbers: np.ndarray, old: Sequence[str], new: Sequence[str]) -> np.ndarray:
    """The `positions` in `new` of these numbers of `old`."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        return np.asarray(_translation(_Itself(id(old), old), _Itself(id(new), new))[numbers])
    used, inverse = np.unique(numbers.ravel(), return_inverse=True)
    return positions((old[i] for i in used), new)[inverse].reshape(numbers.shape)


@dataclass(frozen=True)
class _Itself:
    """A key that stands for one object, and is quick to hash however large that is."""

    number: int
    names: tuple[str, ...] = field(compare=False)


@lru_cache(maxsize=4)
def _index(key: _Itself) -> dict[str, int]:
    """For a treebank's words, this costs several times as much as parsing a sentence."""
    return {name: i for i, name in enumerate(key.names)}


@lru_cache(maxsize=4)
def _translation(old: _Itself, new: _Itself) -> np.ndarray:
    return positions(old.names, new.names)
