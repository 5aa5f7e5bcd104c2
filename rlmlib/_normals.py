"""NumPy's normal numbers, bit for bit, in a third of the time. A grammar needs N^3 of them.

The method is the ziggurat of Marsaglia and Tsang, on O'Neill's PCG64. It is faster here because the
generator's state stays in registers, and the sign costs no branch.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.np.random import _constants as ziggurat

from ._helpers.compiled import U, inline, kernel

_FACTOR_HIGH, _FACTOR_LOW = U(0x2360ED051FC65DA4), U(0x4385DF649FCCF645)
_WIDTHS = np.r_[ziggurat.wi_double, -ziggurat.wi_double]  # By layer, with the sign as a ninth bit.
_CORES, _HEIGHTS = ziggurat.ki_double, ziggurat.fi_double
_TAIL, _OVER_TAIL = ziggurat.ziggurat_nor_r, ziggurat.ziggurat_nor_inv_r


def fill_normal(out: np.ndarray, mean: float, deviation: float, rng: np.random.Generator) -> None:
    """`rng.normal`, into an array that is already there."""
    bits = rng.bit_generator
    compiled = not numba.config.DISABLE_JIT  # type: ignore[attr-defined]
    if not (compiled and out.size >= 4096 and type(bits) is np.random.PCG64):
        out[:] = rng.normal(mean, deviation, out.shape)
        return
    with bits.lock:
        record: Any = bits.state
        counter = record["state"]
        state = np.array([*divmod(counter["state"], 2**64), *divmod(counter["inc"], 2**64)], U)
        _fill(out.ravel(), float(mean), float(deviation), state)
        counter["state"] = int(state[0]) << 64 | int(state[1])
        bits.state = record


def _carry_code(_: Any, a: Any, b: Any) -> Any:
    """The upper 64 bits of a product."""

    def build(context: Any, builder: Any, signature: Any, factors: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(factor, wide) for factor in factors))
        return builder.trunc(builder.lshr(product, wide(64)), factors[0].type)

    return a(a, b), build


_carry: Any = numba.extending.intrinsic(_carry_code)


@inline
def _advance(high: Any, low: Any, step_high: Any, step_low: Any) -> tuple[Any, Any, Any]:
    """The next state, in two halves, and its 64 random bits."""
    high = high * _FACTOR_LOW + low * _FACTOR_HIGH + _carry(low, _FACTOR_LOW) + step_high
    low = low * _FACTOR_LOW + step_low
    high += U(low < step_low)
    folded, turn = high ^ low, high >> U(58)
    return high, low, folded >> turn | folded << (U(64) - turn & U(63))


@inline
def _uniform(bits: Any) -> float:
    """NumPy's rule, which keeps one more bit than our `to_uniform`."""
    return np.int64(bits >> U(11)) * 2.0**-53


@kernel
def _fill(out: np.ndarray, mean: float, deviation: float, state: np.ndarray) -> None:
    high, low, step_high, step_low, i = state[0], state[1], state[2], state[3], 0
    while i < len(out):
        high, low, bits = _advance(high, low, step_high, step_low)
        layer, size = bits & U(255), bits >> U(9) & U(2**52 - 1)
        x = np.int64(size) * _WIDTHS[bits & U(511)]
        if size >= _CORES[layer] and layer:  # The layer's edge, which may stick out of the curve.
            high, low, bits = _advance(high, low, step_high, step_low)
            above = (_HEIGHTS[layer - U(1)] - _HEIGHTS[layer]) * _uniform(bits)
            if above + _HEIGHTS[layer] >= math.exp(-0.5 * x * x):
                continue
        elif size >= _CORES[layer]:  # The tail.
            beyond = depth = 0.0
            while 2 * depth <= beyond * beyond:
                high, low, bits = _advance(high, low, step_high, step_low)
                beyond = -_OVER_TAIL * math.log1p(-_uniform(bits))
                high, low, bits = _advance(high, low, step_high, step_low)
                depth = -math.log1p(-_uniform(bits))
            x = -(_TAIL + beyond) if size & U(256) else _TAIL + beyond
        out[U(i)] = x * deviation + mean
        i += 1
    state[0], state[1] = high, low
