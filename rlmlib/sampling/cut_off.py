"""The greatest length of a sentence, which `sample` and `exact` share."""

from typing import Literal

from .._helpers import checks
from ..hierarchy import Hierarchy

MaxLength = int | Literal["auto"]


def cut_off(grammar: object, max_length: MaxLength, high: int) -> int:
    """A number up to `high`. "auto" is 1,000, or the length of a hierarchy if that is more."""
    if max_length == "auto":
        return max(1000, grammar.length if isinstance(grammar, Hierarchy) else 0)
    return checks.count("max_length", max_length, high=high)
