"""Keep what was read from transcripts where only its reader can see it."""

import hashlib
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import joblib
from platformdirs import user_cache_path

from .._helpers.files import replacing
from ..sweeps.fingerprint import LIBRARY

Result = TypeVar("Result")


def cached(read: Callable[[], Result], request: object, files: Iterable[Path]) -> Result:
    """One copy for each `request`, which is replaced if it is damaged or the `files` change."""
    seal = hashlib.sha256(LIBRARY.encode())
    for file in files:
        with file.open("rb") as content:
            seal.update(bytes(file) + hashlib.file_digest(content, "sha256").digest())

    def sealed(payload: bytes) -> bytes:
        return hashlib.sha256(seal.digest() + payload).digest()

    kept = user_cache_path("rlmlib") / "cohorts" / f"{joblib.hash(request)}.voices"
    with suppress(OSError):
        stored = kept.read_bytes()
        if stored[:32] == sealed(stored[32:]):
            found: Result = pickle.loads(stored[32:])
            return found
    payload = pickle.dumps(found := read())
    with suppress(OSError):  # A home that is full or read-only costs only time.
        kept.parent.mkdir(0o700, parents=True, exist_ok=True)
        kept.parent.chmod(0o700)
        with replacing(kept) as draft:
            draft.touch(0o600)
            draft.write_bytes(sealed(payload) + payload)
    return found
