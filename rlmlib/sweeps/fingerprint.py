"""A digest of a function and of everything it can reach: code, globals, helpers and libraries."""

import builtins
import dis
import hashlib
import importlib
import io
import pickle
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from . import trust
from .trust import Unprovable

_PACKAGE = Path(__file__).parents[1]
_SOURCES = sorted(path for path in _PACKAGE.rglob("*.py") if path.parent.name != "notebooks")
LIBRARY = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()

_NOT_STATE = {"__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__"}
_NOT_STATE |= {"__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__dataclass_fields__"}
_NOT_STATE |= {"__firstlineno__", "__static_attributes__"}


def fingerprint(value: Any, with_versions: bool = True) -> str:
    """Equal for two values only if they behave alike, as far as their code and data can show.

    Without versions it gives a grid value its seed, and so must never change.
    """
    buffer = io.BytesIO()
    try:
        _Describer(buffer, for_seed=not with_versions).dump(value)
    except Unprovable:
        raise
    except Exception as error:
        raise Unprovable(
            f"measure depends on an object that cannot be compared ({error})"
        ) from error
    salt = _environment() if with_versions else b""
    return hashlib.sha256(salt + buffer.getvalue()).hexdigest()


@cache
def _environment() -> bytes:
    """rlmlib's source, and the version of Python and of every installed package."""
    folders = [Path(entry) for entry in sys.path if entry.startswith(trust.INSTALLED)]
    packages = sorted(path.name for folder in folders for path in folder.glob("*.*-info"))
    return repr([LIBRARY, sys.version, packages]).encode()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _state(namespace: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in vars(namespace).items() if name not in _NOT_STATE]


class _Describer(pickle.Pickler):
    """Pickles data as usual, but functions, classes and modules by content rather than by name."""

    def __init__(self, file: io.BytesIO, for_seed: bool) -> None:
        super().__init__(file, protocol=4)  # The default differs between Pythons.
        self.for_seed = for_seed
        self.fast = True  # No memo: it would record which equal objects happen to be shared.
        self.seen: dict[int, tuple[int, Any]] = {}

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if isinstance(value, FunctionType | type | ModuleType):
            if id(value) in self.seen:
                return tuple, (["seen", self.seen[id(value)][0]],)
            self.seen[id(value)] = len(self.seen), value
        if not self.for_seed:
            trust.require(value)
        description = self._describe(value)
        return NotImplemented if description is None else (tuple, (description,))

    def _describe(self, value: Any) -> list[Any] | None:
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            # Sets of strings have another order in each process.
            constants = [
                sorted(map(repr, c)) if type(c) is frozenset else c for c in value.co_consts
            ]
            signature = value.co_varnames, value.co_argcount, value.co_kwonlyargcount
            return [value.co_code, value.co_exceptiontable, constants, value.co_names, signature]
        if isinstance(value, ModuleType):
            if trust.is_library(value.__name__):
                return [value.__name__]
            if not str(getattr(value, "__file__", None) or ".py").endswith(".py"):
                raise Unprovable(f"measure uses the compiled module {value.__name__}")
            return _state(value)
        if isinstance(value, type):
            known = trust.is_library(value.__module__)
            return (
                [value.__module__, value.__qualname__]
                if known
                else [value.__bases__, _state(value)]
            )
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, MethodType | partial) and not self.for_seed:
            return None  # They hold data, whatever they wrap.
        if callable(value) and isinstance(getattr(value, "__wrapped__", None), FunctionType):
            return [type(value), value.__wrapped__]  # lru_cache, staticmethod and Numba's jit.
        if isinstance(value, classmethod):
            return [value.__func__]
        return None

    def _home(self, module: str) -> str:
        """A seed must not change when a function moves within its package."""
        return module.partition(".")[0] if self.for_seed else module

    def _function(self, function: FunctionType) -> list[Any]:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        home = function.__globals__.get("__name__")
        if trust.is_library(home):
            # A library's decorator may wrap the user's function.
            return [self._home(str(home)), function.__qualname__, cells]
        codes = list(_nested(function.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        reached = []
        for step in (step for code in codes for step in dis.get_instructions(code)):
            if step.opname == "IMPORT_NAME":
                reached.append(importlib.import_module(step.argval))
            elif step.opname in ["LOAD_GLOBAL", "LOAD_NAME"]:
                built_in = ... if self.for_seed else getattr(builtins, step.argval, ...)
                reached.append(function.__globals__.get(step.argval, built_in))
        if not self.for_seed:
            trust.require_parts([*reached, *cells], names)
        # Someone may have replaced a function of rlmlib in this process.
        for module in reached:
            if isinstance(module, ModuleType) and module.__name__.partition(".")[0] == "rlmlib":
                used = [vars(module)[name] for name in names if name in vars(module)]
                reached += [item for item in used if all(item is not old for old in reached)]
        defaults = function.__defaults__, function.__kwdefaults__
        return [function.__code__, defaults, cells, vars(function), reached]
