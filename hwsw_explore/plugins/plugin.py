"""A plug-in: a user's class as the value of a knob."""

import ast
import inspect
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cached_property, lru_cache
from typing import Any

from hwsw_explore.errors import DesignError, PluginError
from hwsw_explore.files.names import match_name
from hwsw_explore.knobs import Count, Knob, Knobs, NameOrPlugin, declared
from hwsw_explore.plugins.definitions import definition_of, functions_of
from hwsw_explore.plugins.faults import blaming, described
from hwsw_explore.plugins.live import LiveCode, snapshot
from hwsw_explore.plugins.parameter import as_knob
from hwsw_explore.plugins.source import SourceCode, read_source

#: What stands for the file in the name of a plug-in that was given as a class.
IN_PYTHON = "python"
_REFERENCE = re.compile(rf"(?P<path>.+\.py|{IN_PYTHON}):(?P<name>\w+)", re.DOTALL)


@dataclass(frozen=True)
class Plugin:
    """One version of a user's class. Two are equal only if their code is, so caches see an edit.

    It is pickled with its code, which runs only when `cls` is first read.
    """

    knob: str
    name: str
    digest: str
    code: SourceCode | LiveCode = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugin, (self.knob, self.name, self.digest, self.code)

    @property
    def class_name(self) -> str:
        return self.name.rpartition(":")[2]

    @cached_property
    def cls(self) -> Any:
        with blaming(self.code.paths, lambda: self.name):
            return self.code.load()

    @cached_property
    def parameters(self) -> Mapping[str, Knob]:
        """The class's fields that are neither knobs nor given by the package, as knobs."""
        found: dict[str, Knob] = {}
        for each in filter(self._is_own, fields(self.cls)):
            name, knob = each.name, match_name(each.name, declared())
            if name == knob and name in _values(self.knob).defaults:
                if _is_default_for(each, values := declared()[name].values):
                    continue
                problem = f"is a knob, and needs a plain default: {values}"
            elif name == knob and each.default is not MISSING:
                problem = "is a knob, and gets the design's value. Drop its default, or rename it"
            elif name == knob:
                continue
            elif knob or (knob := match_name(name, found)):
                problem = f"cannot be told from the knob {knob}. Rename it"
            elif not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
                problem = "cannot be a knob's name, which starts with a letter and is ASCII"
            elif parameter := as_knob(each, self.name):
                found[name] = parameter
                continue
            else:
                problem = (
                    "is not a knob, and so needs a default: a number, True, False"
                    " or hx.parameter(DEFAULT, VALUES)"
                )
            raise self.fault(name, f"the field {name} {problem}")
        return found

    def _is_own(self, each: Field[Any]) -> bool:
        supplied = each.name in _values(self.knob).supplied
        return each.init and not supplied and not _is_ours(self._owner(each.name))

    def _owner(self, member: str) -> type:
        """The class whose body has this method or field."""
        owners = (
            each
            for each in self.cls.__mro__
            if member in vars(each) or member in inspect.get_annotations(each)
        )
        return next(owners, self.cls)  # type: ignore[no-any-return]

    def place(self, member: str = "") -> str:
        """The file and the line of a method or a field, or else of the class."""
        if isinstance(self.cls, type) and not _is_ours(owner := self._owner(member)):
            for function in functions_of(vars(owner)[member]) if member in vars(owner) else ():
                return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"
        else:
            owner = self.cls
        if isinstance(owner, type) and (found := definition_of(owner, self.code.lines)):
            lines = (
                statement.lineno
                for statement in found.node.body
                if isinstance(statement, ast.Assign | ast.AnnAssign)
                and re.match(rf"{member}\b *[:=]", ast.unparse(statement))
            )
            return f"{found.path}, line {next(lines, found.node.lineno)}"
        return self.name

    def fault(self, member: str, problem: str) -> PluginError:
        return PluginError(f"{self.place(member)}: {problem}")

    def running(self, member: str = "") -> AbstractContextManager[None]:
        """A context for a call of the user's code, in which an exception becomes one line."""
        return blaming(self.code.paths, lambda: self.place(member))


def split_reference(text: str) -> tuple[str, str] | None:
    """The file and the class that a plug-in's name has, or None for any other text.

    >>> split_reference("units/own.py:Mine"), split_reference("lsd")
    (('units/own.py', 'Mine'), None)
    """
    match = _REFERENCE.fullmatch(text)
    return (match["path"], match["name"]) if match else None


def name_of_class(cls: type) -> str:
    return f"{IN_PYTHON}:{cls.__name__}"


def load_plugin(knob: str, given: str | type) -> Plugin:
    """The class that a knob's value names, as it is now. This runs the user's file."""
    if isinstance(given, type):
        try:
            code = snapshot(given)
        except Exception as error:
            raise PluginError(
                f"the class {given.__name__} refers to something that cannot be sent to a worker"
                f" ({described(error)}). Put it in a file, and name it as FILE.py:{given.__name__}"
            ) from error
        return _checked(Plugin(knob, name_of_class(given), code.digest, code))
    path, class_name = split_reference(given) or ("", "")
    if path == IN_PYTHON:
        raise DesignError(f"{knob}={given} was made in Python, so give the class itself again")
    return from_source(knob, read_source(path, class_name))


@lru_cache(maxsize=64)
def from_source(knob: str, code: SourceCode) -> Plugin:
    return _checked(Plugin(knob, f"{code.paths[0]}:{code.class_name}", code.digest, code))


def parameters_of(knobs: Knobs) -> dict[str, Knob]:
    """The parameters of the plug-ins among these knobs. Of two with one name, the first counts."""
    found: dict[str, Knob] = {}
    for name in declared():
        if isinstance(plugin := knobs.get(name), Plugin):
            found |= {key: each for key, each in plugin.parameters.items() if key not in found}
    return found


def _checked(plugin: Plugin) -> Plugin:
    """The plug-in, if its class has the form that its knob needs."""
    cls, base, name = plugin.cls, _values(plugin.knob).base, plugin.class_name
    if not isinstance(cls, type) or not issubclass(cls, base):
        raise plugin.fault(
            "", f"{plugin.knob} needs a class that derives from hx.{base.__name__}, unlike {name}"
        )
    for each in cls.__mro__:
        has_fields = any(
            "ClassVar" not in str(kind) for kind in inspect.get_annotations(each).values()
        )
        if has_fields and issubclass(each, base) and "__dataclass_fields__" not in vars(each):
            raise plugin.fault(
                "", f"{each.__name__} has fields, so it needs @dataclass(frozen=True)"
            )
    if missing := sorted(getattr(cls, "__abstractmethods__", ())):
        raise plugin.fault("", f"{name} must define {' and '.join(missing)}")
    plugin.parameters  # noqa: B018 (reading them checks them)
    return plugin


def _is_default_for(declared: Field[Any], values: object) -> bool:
    default = declared.default
    fits = (
        isinstance(values, Count) and type(default) is int and values.low <= default <= values.high
    )
    return fits and not declared.metadata


def _values(knob: str) -> NameOrPlugin:
    values = declared()[knob].values
    assert isinstance(values, NameOrPlugin)
    return values


def _is_ours(cls: type) -> bool:
    return cls.__module__.partition(".")[0] == "hwsw_explore"
