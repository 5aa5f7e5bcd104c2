"""Ctrl-C inside a kernel must surface as KeyboardInterrupt."""

import importlib
import pkgutil
import signal

import numba
import pytest
from helpers import corpus_of, small_grammar

import rlmlib as rlm


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_parsing_can_be_interrupted_at_any_moment():
    grammar, text = small_grammar(N=4), corpus_of("w0 w1 " * 200)
    rlm.expected_counts(grammar, corpus_of("w0 w1"))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for moment in range(1, 16):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.004 * moment)
                while True:
                    rlm.expected_counts(grammar, text)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_no_kernel_returns_a_tuple_of_arrays():
    modules = [
        importlib.import_module(m.name) for m in pkgutil.walk_packages(rlm.__path__, "rlmlib.")
    ]
    kernels = [
        value.py_func
        for module in modules
        for value in vars(module).values()
        if isinstance(value, numba.core.registry.CPUDispatcher)
    ]
    returns = {(k.__module__, k.__name__): str(k.__annotations__["return"]) for k in kernels}
    assert len(returns) == len(set(kernels)) > 20
    assert not [name for name, kind in returns.items() if "tuple" in kind and "ndarray" in kind]
