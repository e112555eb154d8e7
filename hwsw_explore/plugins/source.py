"""A plug-in as the text of its file, and of the files beside it that it imports.

The text is read once and then travels with the design. Python's own import would use a file's
time and size to trust old bytecode, and would not find the file on another machine.
"""

import ast
import builtins
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from hwsw_explore.errors import PluginError, unknown_name
from hwsw_explore.files.text import MAX_FILE_BYTES, decode, read_whole
from hwsw_explore.plugins.faults import blaming, described


@dataclass(frozen=True)
class SourceCode:
    """The class `class_name` of the first of `files`, which are pairs of a path and its text."""

    class_name: str
    files: tuple[tuple[str, str], ...]

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(path for path, _ in self.files)

    @cached_property
    def digest(self) -> str:
        return sha256(ascii((self.class_name, self.files)).encode()).hexdigest()

    def lines(self, path: str) -> str:
        return dict(self.files)[path]

    def load(self) -> object:
        """Run the file, unless this text has run before, and return what has the class's name."""
        module = _run(self.files)
        if self.class_name not in vars(module):
            classes = [
                name
                for name, each in vars(module).items()
                if isinstance(each, type) and each.__module__ == module.__name__
            ]
            problem = unknown_name("class", self.class_name, classes)
            raise PluginError(f"{self.paths[0]}: {problem if classes else 'it defines no class'}")
        return vars(module)[self.class_name]


def read_source(path: str, class_name: str, text: str | None = None) -> SourceCode:
    """The file at `path`, or `text` in its place, with the neighbours that it imports."""
    folder, files = os.path.dirname(path), {path: _text(path) if text is None else text}
    unread = [path]
    while unread:
        importer = unread.pop()
        for name in _imports(importer, files[importer]):
            neighbour = os.path.join(folder, f"{name}.py")
            if neighbour not in files and os.path.isfile(neighbour):
                files[neighbour] = _text(neighbour)
                unread.append(neighbour)
    return SourceCode(class_name, tuple(files.items()))


def _text(path: str) -> str:
    return _decoded(read_whole(Path(path), MAX_FILE_BYTES))


_decoded = lru_cache(maxsize=64)(decode)


@lru_cache(maxsize=64)
def _imports(path: str, text: str) -> tuple[str, ...]:
    """The modules that a file imports anywhere, apart from Python's own and those that we need."""

    def names() -> Iterator[str]:
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module

    try:
        tree = ast.parse(text, path)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        raise PluginError(f"{path}{f', line {line}' if line else ''}: {described(error)}") from None
    taken = {*sys.stdlib_module_names, "hwsw_explore", "pyrtl"}
    return tuple(sorted({name for name in names() if "." not in name} - taken))


@lru_cache(maxsize=64)
def _run(files: tuple[tuple[str, str], ...]) -> ModuleType:
    paths = [path for path, _ in files]
    with blaming(paths, lambda: paths[0]):
        return _Importer(dict(files)).module(paths[0])


class _Importer:
    """Runs a plug-in's files as modules that see each other, and that no other code sees."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._paths = {Path(path).stem: path for path in files}
        self._modules: dict[str, ModuleType] = {}
        self._prefix = f"_plugin_{sha256(ascii(files).encode()).hexdigest()[:16]}"

    def module(self, path: str) -> ModuleType:
        if path not in self._modules:
            module = self._modules[path] = ModuleType(f"{self._prefix}_{len(self._modules)}")
            own = vars(builtins) | {"__import__": self._import}
            vars(module).update(__file__=path, __builtins__=own)
            sys.modules[module.__name__] = module  # dataclasses looks there
            exec(compile(self._files[path], path, "exec", dont_inherit=True), vars(module))
        return self._modules[path]

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        if name in self._paths and name not in sys.stdlib_module_names:
            return self.module(self._paths[name])
        return builtins.__import__(name, *arguments, **keywords)
