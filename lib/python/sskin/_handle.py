"""C handles, and those whose parameters come from a table."""

import ctypes
import inspect
from ctypes import byref
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from ._convert import encode, real
from ._errors import InputError
from ._library import Handle, decode, lib, listed

__all__ = ["Parameter"]

Value = float | int | str


@dataclass(frozen=True)
class Parameter:
    """One row of a parameter table. `allowed` is its range or its choices, as text."""

    name: str
    unit: str
    default: Value
    allowed: str
    meaning: str


def _as_python(row: Any, value: float) -> Value:
    if row.choices:
        return decode(row.choices[int(value)])
    return int(value) if row.flags & lib.INTEGER else value


def as_number(name: str, row: Any, value: Any) -> float:
    """A parameter's value as C takes it, with a choice as its number."""
    if not row.choices:
        return real(name, value)
    return float(lib.parameter_parse(byref(row), encode(name, value)))


def handle_of(name: str, value: Any, kind: type) -> Handle:
    """The C handle of an argument that must be of this class."""
    if not isinstance(value, kind):
        article = "an" if kind.__name__[0] in "AEIOU" else "a"
        raise InputError(f"{name} is a {type(value).__name__}; expected {article} {kind.__name__}")
    handle: Handle = vars(value)["_handle"]
    return handle


def _describe(row: Any) -> Parameter:
    allowed = ctypes.create_string_buffer(512)
    lib.parameter_range(byref(row), allowed, len(allowed))
    name, unit, meaning = map(decode, (row.name, row.unit, row.meaning))
    return Parameter(name, unit, _as_python(row, row.default_value), decode(allowed.value), meaning)


class _Table:
    """The functions sskin_<kind>_new, _set, _get and _parameter."""

    def __init__(self, kind: str) -> None:
        self.new, self._set, self._get, parameter = (
            getattr(lib, f"{kind}_{verb}") for verb in ("new", "set", "get", "parameter")
        )
        rows = listed(parameter)
        self.rows: dict[str, Any] = {decode(row[0].name): row[0] for row in rows}

    def set(self, handle: Handle, name: str, value: Value) -> None:
        row = self.rows.get(name)
        number = 0.0 if row is None else as_number(name, row, value)
        self._set(handle, encode("name", name), number)

    def get(self, handle: Handle, name: str) -> Value:
        return _as_python(self.rows[name], self._get(handle, self.rows[name].name))


Self = TypeVar("Self", bound="Parameterized")


class Parameterized:
    """An immutable set of named parameters, held by C: class Model(Parameterized, kind="model").

    A subclass with more state keeps it in attributes whose names start with an underscore, and
    hands it to C in `_build`. Copies and pickles then carry it.
    """

    _table: ClassVar[_Table]
    _handle: Handle

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is None:
            return
        cls._table = _Table(kind)
        lines = [
            f"{row.name} = {row.default!r} {row.unit}".rstrip() + f": {row.meaning}; {row.allowed}"
            for row in cls.describe()
        ]
        cls.__doc__ = "\n".join([inspect.cleandoc(cls.__doc__ or ""), "", "Parameters:", *lines])

    def __init__(self, **parameters: Value) -> None:
        self._build(parameters)

    def _new(self) -> Any:
        return self._table.new()

    def _build(self, parameters: dict[str, Value]) -> None:
        self._handle = self._new()
        for name, value in parameters.items():
            self._table.set(self._handle, name, value)

    @classmethod
    def describe(cls) -> list[Parameter]:
        """The table of parameters: name, unit, default, allowed values and meaning."""
        return [_describe(row) for row in cls._table.rows.values()]

    @property
    def parameters(self) -> dict[str, Value]:
        """The value of every parameter. Each is also an attribute."""
        return {name: self._table.get(self._handle, name) for name in self._table.rows}

    def replace(self: Self, **parameters: Value) -> Self:
        """A copy with some parameters changed."""
        state, current = self.__getstate__()
        changed = object.__new__(type(self))
        changed.__setstate__((state, current | parameters))
        return changed

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Value]]:
        return {key: item for key, item in vars(self).items() if key != "_handle"}, self.parameters

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Value]]) -> None:
        vars(self).update(state[0])
        self._build(state[1])

    def __getattr__(self, name: str) -> Any:
        if name not in self._table.rows:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return self._table.get(self._handle, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            kind = type(self).__name__
            raise AttributeError(f"{kind} is immutable; replace({name}=...) gives a changed copy")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parameters]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(tuple(self.parameters.values()))

    def _keywords(self, **other_defaults: Value) -> str:
        defaults = {row.name: row.default for row in self.describe()} | other_defaults
        changed = (item for item in self.parameters.items() if item[1] != defaults[item[0]])
        return ", ".join(f"{name}={value!r}" for name, value in changed)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._keywords()})"
