"""Finished rows on disk, so that a killed run loses only the rows in progress.

Each run appends to a file of its own, so two runs at once never meet. A record is its length, its
checksum, its key and the pickled row; reading a file stops at the first damaged record.
"""

import hashlib
import pickle
import struct
import uuid
import warnings
import weakref
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import joblib
import numpy as np

from .._helpers.frozen import Frozen

Records = list[dict[str, Any]]  # What one call of `measure` adds to the table.
_HEADER = struct.Struct("<QI")
_KEY_BYTES = 32
_FLOATS = ["float32", "float64", "complex128"]


class Folders(NamedTuple):
    """Where a sweep puts its rows, and where it looks for earlier ones."""

    write: Path
    read: list[Path]


class RowCache:
    def __init__(self, folders: Folders, name: str, points: dict[int, str]) -> None:
        """`name` is the digest of the measure, and `points` has that of each point by its `id`."""
        self._points = points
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
            with suppress(OSError):
                self._read(file)

    def load(self, point: Any, seed: int) -> Records | None:
        try:
            return pickle.loads(self._rows[self._key(point, seed)][1])
        except (KeyError, ImportError, AttributeError):
            return None

    def origin(self, point: Any, seed: int) -> Path:
        """The file, and so the run, that a row comes from."""
        return self._rows[self._key(point, seed)][0]

    def agrees(self, point: Any, seed: int, row: Records) -> bool:
        """Whether a row is the one that is kept, but for another processor's rounding."""
        # Pickling can change how an array is laid out, so both sides go through it.
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            return _close(self.load(point, seed), pickle.loads(pickle.dumps(row)))
        return False

    def discard(self) -> None:
        """Delete what earlier runs of this `measure` left."""
        for file in self._earlier:
            with suppress(OSError):
                file.unlink()

    def save(self, point: Any, seed: int, row: Records) -> None:
        try:
            record = self._key(point, seed) + pickle.dumps(row)
            if self._open is None:  # Opening it for each row would cost more than many a row.
                self._open = open(self._file, "ab", buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._open.close)
            self._open.write(_HEADER.pack(len(record), zlib.crc32(record)) + record)
        except (OSError, pickle.PicklingError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", error)
            warnings.warn(f"A row was computed but not cached: {reason}", stacklevel=3)

    def _key(self, point: Any, seed: int) -> bytes:
        return hashlib.sha256(f"{self._points[id(point)]} {seed}".encode()).digest()

    def _read(self, file: Path) -> None:
        content, end = file.read_bytes(), 0
        while (start := end + _HEADER.size) < len(content):
            size, checksum = _HEADER.unpack_from(content, end)
            record, end = content[start : start + size], start + size
            if size <= _KEY_BYTES or zlib.crc32(record) != checksum:
                return
            self._rows[record[:_KEY_BYTES]] = file, record[_KEY_BYTES:]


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
