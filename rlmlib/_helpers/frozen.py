"""Objects that cannot change, so that what is worked out from them can be kept."""

from functools import cached_property
from typing import Any

import numpy as np

from .checks import read_only


class Frozen:
    """A copy, or an unpickled object, is as read-only as the original, and carries no caches."""

    def __getstate__(self) -> dict[str, Any]:
        kind = type(self)
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(kind, name, None), cached_property)
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _lock(state)


def _lock(value: Any) -> None:
    if isinstance(value, np.ndarray):
        read_only(value)
    elif (
        isinstance(value, dict) or type(value) is tuple and value and not isinstance(value[0], str)
    ):
        for part in value.values() if isinstance(value, dict) else value:
            _lock(part)


def private(values: Any, dtype: Any = None) -> np.ndarray:
    """A read-only array that nobody else can change: a copy, unless that is so already."""
    array = np.asarray(values, dtype, order="C")
    owner = array if array.base is None else array.base
    locked = isinstance(owner, np.ndarray) and owner.flags.owndata and not owner.flags.writeable
    return array if locked and not array.flags.writeable else read_only(array.copy())
