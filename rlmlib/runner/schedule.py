"""Which notebooks may run side by side, and on how many cores."""

from collections.abc import Collection
from pathlib import Path

import joblib

from . import notebooks

_THREADS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


class Schedule:
    """Hands out notebooks, given in reading order, as their turns come."""

    def __init__(self, paths: list[Path], jobs: int | None) -> None:
        self.cores = joblib.cpu_count()
        self.jobs = jobs or self.cores
        # The benchmarks measure time, and we cannot know what a user's notebook reads.
        alone = {
            path
            for path in paths
            if path.stem == "C_benchmarks" or not (jobs or notebooks.is_chapter(path))
        }
        self.waiting = {
            path: {p for p in paths[:i] if {p, path} & alone or _loads(path.stem, p.stem)}
            for i, path in enumerate(paths)
        }

    def take(self, running: Collection[Path]) -> dict[Path, dict[str, str]]:
        """The notebooks to start now, each with the variables that keep it to its share."""
        unfinished = {*self.waiting, *running}
        ready = [path for path, earlier in self.waiting.items() if not earlier & unfinished]
        if self.jobs > 1:  # A long notebook that started last would leave the other cores idle.
            ready.sort(key=lambda path: -path.stat().st_size)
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


def _loads(later: str, earlier: str) -> bool:
    return later == "7_conclusion" or (later, earlier) == ("B_explorer", "1_model")
