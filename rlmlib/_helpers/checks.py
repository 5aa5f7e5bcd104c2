"""Checks of arguments. Each returns the value in a plain type, or raises a ValueError naming it."""

import math
import sys
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import ArrayLike

if sys.platform == "linux":
    import resource

Seed = int | np.integer | np.random.Generator | np.random.SeedSequence | None


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def count(name: str, value: Any, low: int = 1, high: float = math.inf) -> int:
    """A whole number between `low` and `high`. A float such as 1e6 will do."""
    if not (_is_number(value) and low <= value <= high and value < math.inf and value % 1 == 0):
        limit = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be a whole number {limit}, not {value!r}")
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number between `low` and `high`."""
    if not (_is_number(value) and math.isfinite(value) and low <= value <= high):
        raise ValueError(f"{name} must be a finite number in [{low}, {high}], not {value!r}")
    return float(value)


def temperature(name: str, value: Any) -> float:
    """A positive number, or infinity."""
    if not (_is_number(value) and value >= 1e-300):
        raise ValueError(f"{name} must be a positive number or infinity, not {value!r}")
    return float(value)


def settle_model(model: Any) -> None:
    """Check, and store as plain numbers, the parameters that ensembles and lazy grammars share."""
    model.__dict__.update(
        N=count("N", model.N, high=10**9),
        T=count("T", model.T, high=10**9),
        eps_d=temperature("eps_d", model.eps_d),
        eps_s=temperature("eps_s", model.eps_s),
        p=number("p", model.p, 0, 1),
    )


def array(name: str, value: ArrayLike) -> np.ndarray:
    """A private copy as floats."""
    try:
        return np.array(value, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers") from error


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise ValueError(f"rng must be a seed of at least 0 or a Generator, not {rng!r}") from error


def memory_limit(root: Path = Path("/")) -> int:
    """Bytes that this machine can hold, or less if a container or a job's control group says so."""
    limits = [int(psutil.virtual_memory().total)]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # Version 1, or 2.
        for folder in [own := Path(group.lstrip("/")), *own.parents]:
            with suppress(OSError, ValueError):
                limits.append(
                    int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
                )
    return min(limits)


MEMORY = memory_limit()


def memory_allowed() -> int:
    """Less than `MEMORY`, if `ulimit -v` or `ulimit -d` leaves this process less."""
    if sys.platform != "linux":  # Elsewhere these limits are not enforced.
        return MEMORY
    kinds = {"vms": resource.RLIMIT_AS, "data": resource.RLIMIT_DATA}
    limits = {used: resource.getrlimit(kind)[0] for used, kind in kinds.items()}
    left = (
        n - getattr(psutil.Process().memory_info(), used) for used, n in limits.items() if n > 0
    )
    return min([MEMORY, *left])


def fits_in_memory(what: str, n_bytes: float, advice: str) -> None:
    if n_bytes > (allowed := memory_allowed()):
        raise ValueError(
            f"{what} needs about {n_bytes / 1e9:,.1f} GB of memory, "
            f"and this machine or job allows {allowed / 1e9:.1f} GB. {advice}"
        )


def read_only(values: np.ndarray) -> np.ndarray:
    values.setflags(write=False)
    return values
