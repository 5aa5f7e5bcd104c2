"""A digest of a value. That of a function covers its code and the globals that the code names."""

import copyreg
import dis
import hashlib
import importlib
import io
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_INSTALLED = (
    *(sysconfig.get_path(name) for name in ["stdlib", "purelib", "platlib"]),
    *site.getsitepackages(),
    site.getusersitepackages(),
)
_PACKAGE = Path(__file__).parents[1]
_SOURCES = sorted({*_PACKAGE.rglob("*.py")} - {*_PACKAGE.glob("notebooks/**/*.py")})
LIBRARY = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()

_NOT_STATE = {"__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__"}
_NOT_STATE |= {"__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__dataclass_fields__"}
_NOT_STATE |= {"__firstlineno__", "__static_attributes__"}


def fingerprint(value: Any) -> str:
    """Equal for two values if their code and data are. Installed code counts by its name alone."""
    buffer = io.BytesIO()
    _Describer(buffer).dump(value)
    return hashlib.sha256(buffer.getvalue()).hexdigest()


@cache
def versions() -> str:
    """rlmlib's source, and the version of Python and of every installed package."""
    folders = [Path(entry) for entry in sys.path if entry.startswith(_INSTALLED)]
    packages = sorted(path.name for folder in folders for path in folder.glob("*.*-info"))
    return repr([LIBRARY, sys.version, packages])


def _is_installed(module_name: str | None) -> bool:
    top = str(module_name).partition(".")[0]
    if top == "__main__":  # Its file may be a launcher's, while its contents are the user's.
        return False
    path = getattr(sys.modules.get(top), "__file__", None) or ""
    return top == "rlmlib" or top in sys.builtin_module_names or path.startswith(_INSTALLED)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _state(namespace: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in vars(namespace).items() if name not in _NOT_STATE]


class _Describer(pickle.Pickler):
    """Pickles data as usual, but functions, classes and modules by content rather than by name."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)  # The default differs between Pythons.
        self.fast = True  # No memo: it would record which equal strings happen to be shared.
        self.seen: dict[int, tuple[int, Any]] = {}

    def persistent_id(self, value: Any) -> Any:
        """A set of strings has another order in each process."""
        return sorted(map(fingerprint, value)) if type(value) in [set, frozenset] else None

    def reducer_override(self, value: Any) -> Any:
        if value is tuple or type(value) in copyreg.dispatch_table:
            return NotImplemented
        if hasattr(value, "__dict__"):  # It may refer to itself.
            if id(value) in self.seen:
                return tuple, (["seen", self.seen[id(value)][0]],)
            self.seen[id(value)] = len(self.seen), value
        if (description := _contents(value)) is not None:
            return tuple, (description,)
        try:
            return value.__reduce_ex__(4)
        except Exception:  # Such as a lock or a connection. Its address differs in each process.
            return tuple, ([re.sub("0x[0-9a-fA-F]+", "", repr(value))],)


def _contents(value: Any) -> list[Any] | None:
    if isinstance(value, FunctionType):
        return _function(value)
    if isinstance(value, CodeType):
        signature = value.co_varnames, value.co_argcount, value.co_kwonlyargcount
        return [value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, signature]
    if isinstance(value, ModuleType):
        return [value.__name__] if _is_installed(value.__name__) else _state(value)
    if isinstance(value, type):
        installed = _is_installed(value.__module__)
        return [value.__module__, value.__name__] if installed else [value.__bases__, _state(value)]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if callable(value) and isinstance(getattr(value, "__wrapped__", None), FunctionType):
        return [type(value), value.__wrapped__]  # lru_cache, staticmethod and Numba's jit.
    if isinstance(value, classmethod):
        return [value.__func__]
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        return [str(value.dtype), value.tolist()]  # The pickle of a tensor holds its address.
    return None


def _function(function: FunctionType) -> list[Any]:
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    if _is_installed(home := function.__globals__.get("__name__")):
        return [home, function.__qualname__, cells]  # A decorator may wrap the user's function.
    names, modules = [], []
    for code in _nested(function.__code__):
        for step in dis.get_instructions(code):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError, ValueError):  # It may be optional, or relative.
                    modules.append(importlib.import_module(step.argval))
            elif step.opname in ["LOAD_GLOBAL", "LOAD_NAME"]:
                names.append(step.argval)
        names += re.findall(r"@(\w+)", repr(code.co_consts))  # As in pandas' `query`.
    named = [function.__globals__.get(name) for name in dict.fromkeys(names)]
    defaults = function.__defaults__, function.__kwdefaults__
    return [function.__code__, defaults, cells, vars(function), named, modules]
