"""The seed of each row of a sweep, which follows the values of its point and nothing else."""

import dataclasses
import hashlib
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from .fingerprint import fingerprint


def row_seed(seed: int, point: str, number: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {point} {number}".encode()).digest()[:16])


def identity(value: Any, digits: int | None = 12) -> str:
    """The same text for equal values, such as 10, 10.0 and np.int64(10), and in every process.

    Seeds come from it, so a change here changes every table.
    """
    if isinstance(value, Real | np.bool_):
        number: Any = value
        if digits and isinstance(value, float):
            number = float(f"{value:.{digits}g}")
        return str(int(number)) if float(number).is_integer() else float(number).hex()
    if isinstance(value, str) or value is None:
        return repr(value and str(value))
    if isinstance(value, list | tuple | range | np.ndarray):
        return repr([identity(item, digits) for item in value])
    if isinstance(value, Mapping):
        return repr(sorted((identity(k, digits), identity(v, digits)) for k, v in value.items()))
    if isinstance(value, Set):
        return repr({"set": sorted(identity(item, digits) for item in value)})
    if callable(value) and "<lambda>" not in getattr(value, "__qualname__", "<lambda>"):
        cells = getattr(value, "__closure__", None) or ()
        return value.__qualname__ + repr([identity(c.cell_contents, digits) for c in cells])
    if dataclasses.is_dataclass(value):
        parts = [_field(getattr(value, field.name), digits) for field in dataclasses.fields(value)]
        return type(value).__name__ + repr(parts)
    return fingerprint(value)


def _field(value: Any, digits: int | None) -> str:
    """A grammar's arrays are too large to be spelt out."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        return identity(value, digits)
    mantissas, powers = np.frexp(value.astype(float))
    rounded = np.ldexp(mantissas.round(digits) if digits else mantissas, powers) + 0.0
    return f"{value.shape} {hashlib.sha256(rounded.tobytes()).hexdigest()}"
