"""The decorator of every Numba kernel, and the arithmetic that kernels share."""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from platformdirs import user_cache_path

# Numba notices an edit to a kernel's own file, but not to a callee in another. Kernels call
# across files only into this one, so its digest names the cache folder.
_DIGEST = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
CACHE = Path(numba.config.CACHE_DIR or user_cache_path("rlmlib")) / _DIGEST  # type: ignore[attr-defined]

U = np.uint64


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a serial function that releases the GIL, so that grammars can run side by side.

    It must not return a tuple of arrays: Numba would turn Ctrl-C into a SystemError. Plain loops
    compile several times faster than NumPy's functions, and every new machine waits for that.
    """
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    config: Any = numba.config
    if config.DISABLE_JIT:
        return compiled
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(CACHE)
    try:
        compiled.enable_caching()
    except RuntimeError:
        pass  # No folder is writable: each process compiles for itself.
    finally:
        config.CACHE_DIR = users_folder
    compile_and_save = compiled.compile

    def compile_anyway(signature: Any) -> Any:
        try:
            return compile_and_save(signature)
        except OSError:  # Numba keeps the code before it saves it, so a second call only finds it.
            # An index that was saved without its code could point to that of an older source.
            for index in Path(compiled.stats.cache_path).glob(f"*.{function.__name__}-*.nbi"):
                with suppress(OSError):
                    index.unlink()
            return compile_and_save(signature)

    compiled.compile = compile_anyway
    return compiled


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small function into each kernel that calls it.

    LLVM inlines it. Numba's own `inline` would type it again at every call, which is far slower.
    """
    return register_jitable(forceinline=True, error_model="numpy")(function)


@inline
def log_add(x: float, y: float) -> float:
    """log(e^x + e^y)."""
    high, low = max(x, y), min(x, y)
    return high if not high - low < 40 else high + math.log1p(math.exp(low - high))


def new_state(rng: np.random.Generator) -> np.ndarray:
    """A state for `random_bits`, which inside a kernel is several times faster than a Generator."""
    return rng.integers(1, 2**64, size=4, dtype=np.uint64)


@inline
def _rotate(x: Any, k: int) -> Any:
    return (x << U(k)) | (x >> U(64 - k))


@inline
def random_bits(state: np.ndarray) -> Any:
    """64 bits from xoshiro256++, the generator of Blackman and Vigna."""
    a, b, c, d = state[0], state[1], state[2] ^ state[0], state[3] ^ state[1]
    result = _rotate(a + state[3], 23) + a
    state[0], state[1], state[2], state[3] = a ^ d, b ^ c, c ^ (b << U(17)), _rotate(d, 45)
    return result


@inline
def to_uniform(bits: Any) -> float:
    """A number strictly between 0 and 1."""
    return (np.int64(bits >> U(12)) + 0.5) * 2.0**-52


@inline
def uniform(state: np.ndarray) -> float:
    return to_uniform(random_bits(state))


@inline
def search(sums: np.ndarray, a: int, n: int, u: float) -> int:
    """Where a share u of the total falls among the n running sums of row a.

    We cut into sixths and count, since the processor would mispredict the branches of a bisection.
    """
    target, low, size = u * sums[a, U(n - 1)], 0, n
    while size > 1:
        size, passed = (size + 5) // 6, 0
        for i in range(1, 6):
            passed += sums[a, U(min(low + i * size, n) - 1)] < target
        low += passed * size
    return low


@inline
def mix(key: Any, value: Any) -> Any:
    """Hash a key and a number to 64 bits: output number `value` of SplitMix64 seeded by `key`."""
    x = U(key) + (U(value) + U(1)) * U(0x9E3779B97F4A7C15)
    x = (x ^ (x >> U(30))) * U(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> U(27))) * U(0x94D049BB133111EB)
    return x ^ (x >> U(31))
