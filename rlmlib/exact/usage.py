"""How often a sentence uses each rule, with or without a cut-off on its length."""

from typing import Any
from weakref import WeakKeyDictionary

from ..kinds.base import MaxLength, Usage, kind_of
from ..sparse import AnyGrammar, require_rules

MAX_LENGTH = 5000
# A measurement asks several things of one grammar, and each needs its usage.
_KNOWN: WeakKeyDictionary[Any, dict[int | None, Usage]] = WeakKeyDictionary()


def require_passing(chance: float, max_length: int | None) -> float:
    if not chance > 0:
        raise ValueError(f"grammar never finishes a sentence within max_length={max_length}")
    return chance


def usage(grammar: AnyGrammar, max_length: MaxLength | None) -> Usage:
    """How often a sentence branches at each symbol, with which (b, c), and yields a word there."""
    require_rules(grammar, "rlmlib.exact")
    kind, known = kind_of(grammar), _KNOWN.setdefault(grammar, {})
    if max_length is not None:
        max_length = kind.cut_off(max_length, MAX_LENGTH)
    if max_length not in known:
        known[max_length] = kind.usage(max_length)
    return known[max_length]
