"""A plug-in that was given as a class, which may have been made in a notebook and have no file."""

import inspect
import linecache
import pickle
import sys
import sysconfig
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from hwsw_explore.plugins.faults import is_generated

#: What Python keeps about a class or a module, and that does not change what it does.
_BOOKKEEPING = {
    *("_abc_impl", "__dict__", "__weakref__", "__slotnames__", "__doc__", "__module__"),
    *("__firstlineno__", "__builtins__", "__spec__", "__loader__", "__file__", "__cached__"),
    *("__annotate_func__", "__annotations_cache__"),
}
_MEMOISED = type(cache(len))
_registering = Lock()


@dataclass(frozen=True)
class LiveCode:
    """A class as it was at one moment, with all of the user's code and values that it refers to.

    Attributes:
        digest: A hash of that, which is the same in another session.
        paths: The files and notebook cells of its functions.
        original: The class itself, in the process that has it.
    """

    digest: str
    paths: tuple[str, ...]
    pickled: bytes = field(repr=False)
    original: type | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LiveCode, (self.digest, self.paths, self.pickled)

    def lines(self, path: str) -> str:
        return "".join(linecache.getlines(path))

    def load(self) -> object:
        return self.original or pickle.loads(self.pickled)


def snapshot(cls: type) -> LiveCode:
    """The class by value, so that a worker needs none of the user's files."""
    outline, pickled = BytesIO(), BytesIO()
    walker = _Fingerprinter(outline)
    walker.dump(cls)
    with _registering, ExitStack() as stack:
        for name in walker.modules - cloudpickle.list_registry_pickle_by_value():
            if name in sys.modules:
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        _ByValue(pickled).dump(cls)
    digest = sha256(outline.getvalue()).hexdigest()
    return LiveCode(digest, tuple(walker.paths), pickled.getvalue(), cls)


def is_users(module_name: str) -> bool:
    """Whether a module is the user's own, as against Python's, ours or an installed package's."""
    module = sys.modules.get(module_name)
    if module is None or module_name == "__main__":
        return True
    if module_name.partition(".")[0] == "hwsw_explore" or not getattr(module, "__file__", None):
        return False
    path = Path(str(module.__file__))
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not installed and not path.is_relative_to(sysconfig.get_path("stdlib"))


def closure_of(function: FunctionType) -> dict[str, Any]:
    """The variables of enclosing functions that a function reads."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that also takes memoised functions by value, without what they remember."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _MEMOISED) and is_users(thing.__module__):
            return cache, (inspect.unwrap(thing),)
        if isinstance(thing, cached_property):  # it holds a lock
            return cached_property, (thing.func,), {"attrname": thing.attrname}
        return super().reducer_override(thing)


class _Fingerprinter(_ByValue):
    """Writes what a class does, to be hashed and never read back.

    A true pickle has a random number for each class, and a notebook's cells have new file names
    in each session.
    """

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.paths: dict[str, None] = {}

    def persistent_id(self, thing: Any) -> Any:
        # Equal strings may or may not be one object, and a set's order changes between sessions.
        if type(thing) in (set, frozenset) and all(type(each) is str for each in thing):
            return len(ascii(sorted(thing))), int.from_bytes(ascii(sorted(thing)).encode())
        return (int.from_bytes(ascii(thing).encode()),) if type(thing) is str else None

    def reducer_override(self, thing: Any) -> Any:
        state: object
        if isinstance(thing, CodeType):
            names = thing.co_names, thing.co_varnames, thing.co_freevars
            state = thing.co_code, thing.co_consts, thing.co_exceptiontable, names
        elif isinstance(thing, FunctionType) and is_users(thing.__module__):
            code, scope = thing.__code__, thing.__globals__
            self.modules.add(thing.__module__)
            if is_users(scope.get("__name__", "")) and not is_generated(code.co_qualname):
                self.paths[code.co_filename] = None
            read = {name: scope[name] for name in sorted(_names_in(code)) if name in scope}
            state = code, thing.__defaults__, thing.__kwdefaults__, closure_of(thing), read
        elif isinstance(thing, type) and is_users(thing.__module__):
            self.modules.add(thing.__module__)
            state = thing.__name__, thing.__bases__, _members(thing)
        elif isinstance(thing, ModuleType) and is_users(thing.__name__):
            self.modules.add(thing.__name__)
            state = _members(thing)
        else:
            return super().reducer_override(thing)
        # As a state it is written after the object is noted, so that a cycle ends.
        return object, (), state


def _members(owner: object) -> list[tuple[str, Any]]:
    return [(name, each) for name, each in sorted(vars(owner).items()) if name not in _BOOKKEEPING]
