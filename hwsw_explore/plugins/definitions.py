"""Finding where a user's class was defined, and writing a file that defines it again."""

import ast
import inspect
import linecache
import symtable
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from textwrap import indent
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from hwsw_explore.errors import PluginError, brief
from hwsw_explore.plugins.faults import is_generated
from hwsw_explore.plugins.live import closure_of, is_users


class Definition(NamedTuple):
    """The statement that defines a class or a function, and the file or cell that has it."""

    path: str
    text: str
    node: ast.ClassDef | ast.FunctionDef


def functions_of(thing: Any) -> list[FunctionType]:
    """The user's functions in the body of a class, or the one behind a method or a property."""
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    found = []
    for member in members:
        inner = (getattr(member, name, None) for name in ("fget", "func", "__func__"))
        function = inspect.unwrap(next(filter(callable, inner), member))
        if (
            isinstance(function, FunctionType)
            and is_users(function.__globals__.get("__name__", ""))
            and not is_generated(function.__code__.co_qualname)
        ):
            found.append(function)
    return found


def definition_of(thing: Any, lines: Callable[[str], str]) -> Definition | None:
    """Where a class or a function is defined, if its text is still to be had from `lines`."""
    codes = [each.__code__ for each in functions_of(thing)]
    codes = [code for code in codes if thing.__name__ in code.co_qualname.split(".")]
    file = getattr(sys.modules.get(thing.__module__), "__file__", None)
    # A notebook's class without methods is the latest of its name in any cell.
    paths = [codes[0].co_filename] if codes else [file] if file else [*linecache.cache][::-1]
    for path in paths:
        with suppress(SyntaxError, ValueError, KeyError):
            if f" {thing.__name__}" not in (text := lines(path)):
                continue
            nodes = [
                node
                for node in ast.walk(ast.parse(text))
                if isinstance(node, ast.ClassDef | ast.FunctionDef)
                and node.name == thing.__name__
                and (not codes or codes[0].co_firstlineno in _span(node))
            ]
            if nodes:
                return Definition(path, text, nodes[-1])
    return None


def _span(node: ast.ClassDef | ast.FunctionDef) -> range:
    first = min(each.lineno for each in (node, *node.decorator_list))
    return range(first, (node.end_lineno or first) + 1)


def as_file(cls: type, lines: Callable[[str], str]) -> str:
    """The text of a file that defines the class, after all that it refers to."""
    writer = _FileWriter(cls.__name__, lines)
    writer.define(cls.__name__, cls)
    imports = "\n".join(["from __future__ import annotations", "", *sorted(writer.imports)])
    return "\n\n\n".join([imports, *writer.statements]) + "\n"


class _FileWriter:
    def __init__(self, subject: str, lines: Callable[[str], str]) -> None:
        self._subject, self._lines = subject, lines
        self._defined: dict[str, object] = {}
        self.imports: list[str] = []
        self.statements: list[str] = []

    def define(self, name: str, value: Any) -> None:
        if name in self._defined:
            if self._defined[name] is not value:
                raise self._refusal(f"it uses two things that are called {name}")
            return
        self._defined[name] = value
        if origin := _importable(value):
            self.imports.append(origin if origin.endswith(f" {name}") else f"{origin} as {name}")
        elif isinstance(value, type) or (callable(value) and functions_of(value)):
            self._copy(name, value)
        elif _is_literal(value):
            self.statements.append(f"{name} = {value!r}")
        else:
            raise self._refusal(f"it uses {name} = {brief(value)}")

    def _copy(self, name: str, value: Any) -> None:
        if (found := definition_of(value, self._lines)) is None:
            raise self._refusal(f"Python has not kept the text of {name}")
        if name != value.__name__:
            self.define(value.__name__, value)
            self.statements.append(f"{name} = {value.__name__}")
            return
        span = _span(found.node)
        text = "\n".join(found.text.splitlines()[span.start - 1 : span.stop - 1])
        if found.node.col_offset:
            text = ast.unparse(found.node)
        scope = dict(getattr(sys.modules.get(value.__module__), "__dict__", {}))
        for function in functions_of(value):
            scope |= function.__globals__ | closure_of(function)
        scope |= {base.__name__: base for base in getattr(value, "__bases__", ())}
        table = symtable.symtable(f"def _():\n{indent(ast.unparse(found.node), ' ')}", "", "exec")
        for used in sorted(set(_globals_of(table)) & scope.keys() - {"__name__"}):
            self.define(used, scope[used])
        self.statements.append(text)

    def _refusal(self, reason: str) -> PluginError:
        return PluginError(
            f"the class {self._subject} cannot be copied to a file: {reason}."
            f" Put it in a file, and name it as FILE.py:{self._subject}"
        )


def _globals_of(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global())
    for child in table.get_children():
        yield from _globals_of(child)


def _importable(value: Any) -> str | None:
    """The statement that imports a module of a library, or a class or a function of one."""
    if isinstance(value, ModuleType):
        return None if is_users(value.__name__) else f"import {value.__name__}"
    name, module = getattr(value, "__name__", ""), getattr(value, "__module__", "__main__")
    if not isinstance(name, str) or is_users(module):
        return None
    for home in ("hwsw_explore", module.partition(".")[0], module):
        if getattr(sys.modules[home], name, None) is value:
            return f"from {home} import {name}"
    return None


def _is_literal(value: object) -> bool:
    with suppress(ValueError, SyntaxError, TypeError):
        return bool(ast.literal_eval(repr(value)) == value)
    return False
