"""Finished rows on disk, one file each, so that a killed run loses only the rows in progress."""

import hashlib
import os
import pickle
import uuid
import warnings
from pathlib import Path
from typing import Any

from .fingerprint import Unprovable, fingerprint


class RowCache:
    def __init__(self, folder: str | os.PathLike[str], measure_fingerprint: str) -> None:
        self.folder = Path(folder).expanduser() / measure_fingerprint[:32]
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(f"cache must be a folder that can be written: {error}") from error

    def load(self, key: Any) -> dict[str, Any] | None:
        """The stored row, or None if it is missing or damaged."""
        try:
            content = self._path(key).read_bytes()
            checksum, row = content[:32], content[32:]
            return pickle.loads(row) if hashlib.sha256(row).digest() == checksum else None
        except (OSError, Unprovable, pickle.UnpicklingError, ImportError, AttributeError):
            return None

    def save(self, key: Any, row: dict[str, Any]) -> None:
        # A rename is atomic, so two runs at once never see each other's half-written files.
        scratch = self.folder / f"{uuid.uuid4().hex}.part"
        try:
            path, content = self._path(key), pickle.dumps(row)
            scratch.write_bytes(hashlib.sha256(content).digest() + content)
            scratch.replace(path)
        except (OSError, Unprovable, pickle.PicklingError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", error)
            warnings.warn(f"A row was computed but not cached: {reason}", stacklevel=3)

    def _path(self, key: Any) -> Path:
        return self.folder / fingerprint(key)[:32]
