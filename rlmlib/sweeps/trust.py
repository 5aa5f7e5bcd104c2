"""Whether a measure's result follows from its code and its arguments, so that it may be cached.

It may use only packages that we know. Those read a file, if at all, through Python's own `open`,
and so we see it happen.
"""

import inspect
import os
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from .._helpers.compiled import CACHE

INSTALLED = (
    *(sysconfig.get_path(name) for name in ["stdlib", "purelib", "platlib"]),
    *site.getsitepackages(),
    site.getusersitepackages(),
)
_WHOLE = """
    rlmlib numpy numba networkx jax jaxlib optax powerlaw pyarrow.lib
    pandas.core pandas._libs pandas.api pandas.arrays pandas.util
    scipy.cluster scipy.fft scipy.integrate scipy.interpolate scipy.linalg scipy.ndimage
    scipy.optimize scipy.signal scipy.sparse scipy.spatial scipy.special scipy.stats scipy._lib
    abc bisect builtins cmath collections contextlib copy copyreg dataclasses datetime enum
    fractions functools heapq itertools math numbers operator re statistics string time types
    typing warnings
"""
_KNOWN = tuple(f"{name}." for name in _WHOLE.split())
_IN_PART = ["pandas", "scipy"]  # Their readers of files have compiled code of their own.
_REFLECTION = [eval, exec, globals, __import__]  # These reach what the code does not name.
# Importing and compiling open files too. The fingerprint covers what they hold.
_NOT_DATA = (*INSTALLED, str(Path(__file__).parents[1]) + os.sep, str(CACHE), "/proc/", "/sys/")
_OPENED: ContextVar[list[str] | None] = ContextVar("opened", default=None)


class Unprovable(Exception):
    """We cannot tell whether this object has changed."""


def is_library(module_name: str | None) -> bool:
    """Whether this module is installed, so that its version stands for its code."""
    top = str(module_name).partition(".")[0]
    if top == "__main__":  # Its file may be a launcher's, while its contents are the user's.
        return False
    path = getattr(sys.modules.get(top), "__file__", None) or ""
    return top == "rlmlib" or top in sys.builtin_module_names or path.startswith(INSTALLED)


def require(value: Any) -> None:
    """Raise `Unprovable` for a module, class or function that might depend on the world outside."""
    home = _home(value)
    known = home in _IN_PART or f"{home.lstrip('_')}.".startswith(_KNOWN)
    if (is_library(home) and not known) or any(value is each for each in _REFLECTION):
        name = home if isinstance(value, ModuleType) else f"{value.__name__} from {home}"
        raise Unprovable(f"measure uses {name}, so its code alone may not fix its result")
    remembers = hasattr(type(value), "cache_info") and not isinstance(value, type)
    if remembers and not is_library(value.__module__) and value.cache_info().currsize:
        raise Unprovable(f"{value.__name__} remembers results that we cannot see")


def require_parts(reached: list[Any], names: list[str]) -> None:
    """`require` whatever these names can pick from an installed module, as in scipy.io.loadmat."""
    modules = [m for m in reached if isinstance(m, ModuleType) and is_library(m.__name__)]
    for module in modules:
        with warnings.catch_warnings(action="ignore"):  # Some names are deprecated.
            parts = [getattr(module, name, None) for name in names]
        for part in parts:
            require(part)
            if isinstance(part, ModuleType) and part not in modules:
                modules.append(part)


def _home(value: Any) -> str:
    """The module that defines it. pandas claims that all of its public names are at its top."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type) and value.__module__ == "pandas":
        value = vars(value).get("__init__", value)
    if isinstance(value, FunctionType):
        return str(getattr(inspect.unwrap(value), "__globals__", value.__globals__).get("__name__"))
    return str(value.__module__) if isinstance(value, type | BuiltinFunctionType) else ""


@contextmanager
def watching() -> Iterator[list[str]]:
    """The data files that this thread opens during the block."""
    _listen()
    token = _OPENED.set(opened := list[str]())
    try:
        yield opened
    finally:
        _OPENED.reset(token)


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _OPENED.get()) is not None:
            path = "" if isinstance(arguments[0], int) else os.fsdecode(arguments[0])
            is_code = path.endswith(".py") or "__pycache__" in path or path in sys.path
            if path and not is_code and not path.startswith(_NOT_DATA):
                opened.append(path)

    sys.addaudithook(hear)
