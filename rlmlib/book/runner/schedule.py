"""Which notebooks may run side by side, and on how many cores."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import joblib

from . import contents, notebooks

_THREADS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


class Schedule:
    """Hands out notebooks, given in reading order, as their turns come."""

    def __init__(self, paths: list[Path], jobs: int | None) -> None:
        self.cores = joblib.cpu_count()
        self.jobs = jobs or self.cores
        self.entries = entries = {path: contents.entry(path) for path in paths}
        # We cannot know what a user's notebook reads.
        alone = {
            p for p in paths if entries[p].get("alone") or not (jobs or notebooks.is_chapter(p))
        }
        # One that waits for all the others has its turn after them.
        last = {path for path in paths if entries[path].get("after") == "all"}
        paths = sorted(paths, key=last.__contains__)
        self.waiting = {
            path: {p for p in paths[:i] if {p, path} & alone or _waits(entries[path], p, last)}
            for i, path in enumerate(paths)
        }

    def take(self, running: Collection[Path]) -> dict[Path, dict[str, str]]:
        """The notebooks to start now, each with the variables that keep it to its share."""
        unfinished = {*self.waiting, *running}
        ready = [path for path, earlier in self.waiting.items() if not earlier & unfinished]
        if self.jobs > 1:  # A long notebook that started last would leave the other cores idle.
            ready.sort(key=lambda path: -self.entries[path].get("effort", 0))
        ready = ready[: self.jobs - len(running)]
        for path in ready:
            del self.waiting[path]
        return {path: self._limits(len(ready) + len(running)) for path in ready}

    def _limits(self, sharing: int) -> dict[str, str]:
        if sharing == 1:
            return {}
        # One thread, whatever the share: each worker process inherits these.
        share = max(self.cores // sharing, 1)
        return dict.fromkeys(_THREADS, "1") | {"LOKY_MAX_CPU_COUNT": str(share)}


def _waits(entry: dict[str, Any], other: Path, last: set[Path]) -> bool:
    after = entry.get("after", "")
    return other not in last if after == "all" else other.stem in after.split()
