"""Finished rows on disk, so that a killed run loses only the rows in progress.

Each run appends to a file of its own, so two runs at once never meet. A line holds a key and its
pickled row, packed by zlib and Base64. A line that fails zlib's checksum is skipped.
"""

import pickle
import uuid
import warnings
import weakref
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import joblib
import numpy as np

from .._helpers.frozen import Frozen

Records = list[dict[str, Any]]  # What one call of `measure` adds to the table.
_FLOATS = ["float32", "float64", "complex128"]


class Folders(NamedTuple):
    """Where a sweep puts its rows, and where it looks for earlier ones."""

    write: Path
    read: list[Path]


class RowCache:
    def __init__(self, folders: Folders, name: str, keys: list[str]) -> None:
        """`name` is the digest of the measure, and `keys` tells the sweep's rows apart."""
        self._keys = [key.encode() for key in keys]
        folder = folders.write / name
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(f"cache must be a folder that can be written: {error}") from error
        self._file = folder / f"{uuid.uuid4().hex}.rows"
        self._open: BinaryIO | None = None
        self._rows: dict[bytes, tuple[Path, bytes]] = {}
        self._earlier = sorted(
            file for each in folders.read for file in each.glob(f"{name}/*.rows")
        )
        for file in self._earlier:
            with suppress(OSError), file.open("rb") as lines:
                for line in lines:
                    with suppress(ValueError, zlib.error):
                        key, pickled = zlib.decompress(b64decode(line)).split(b"\t", 1)
                        self._rows[key] = file, pickled

    def load(self, row: int) -> Records | None:
        try:
            return pickle.loads(self._rows[self._keys[row]][1])
        except (KeyError, ImportError, AttributeError):
            return None

    def origin(self, row: int) -> Path:
        """The file, and so the run, that a row comes from."""
        return self._rows[self._keys[row]][0]

    def agrees(self, row: int, records: Records) -> bool:
        """Whether a row is the one that is kept, but for another processor's rounding."""
        # Pickling can change how an array is laid out, so both sides go through it.
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            return _close(self.load(row), pickle.loads(pickle.dumps(records)))
        return False

    def discard(self) -> None:
        """Delete what earlier runs of this `measure` left."""
        for file in self._earlier:
            with suppress(OSError):
                file.unlink()

    def save(self, row: int, records: Records) -> None:
        try:
            packed = zlib.compress(self._keys[row] + b"\t" + pickle.dumps(records), level=0)
            if self._open is None:  # Opening it for each row would cost more than many a row.
                self._open = open(self._file, "ab", buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._open.close)
            self._open.write(b64encode(packed) + b"\n")
        except (OSError, pickle.PicklingError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", error)
            warnings.warn(f"A row was computed but not cached: {reason}", stacklevel=3)


def _close(a: Any, b: Any) -> bool:
    if isinstance(a, Frozen) and type(a) is type(b):
        a, b = vars(a), vars(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return list(a) == list(b) and all(map(_close, a.values(), b.values()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_close, a, b))
    if all(isinstance(x, float) or getattr(x, "dtype", None) in _FLOATS for x in [a, b]):
        return np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-6, 1e-12, equal_nan=True)
    return bool(joblib.hash(a) == joblib.hash(b))
