"""The base of every class that is a handle to an object of the C core, and its properties."""

import copyreg
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, overload

import numpy as np

from . import _convert
from ._core import Handle
from ._describe import brief

if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T")
Converter = Callable[[Any, str], object]


class Field(Generic[T]):
    """A property that lives in the C object's field of the same name."""

    def __init__(self, convert: Converter = _convert.plain, *, optional: bool = False) -> None:
        self.convert = convert
        self.optional = optional

    def __set_name__(self, owner: type["Part"], name: str) -> None:
        self.name = name

    def encode(self, part: "Part", value: Any) -> dict[str, object]:
        """The C fields that an assignment sets."""
        return {self.name: None if value is None and self.optional else self.convert(value, self.name)}

    def decode(self, part: "Part") -> Any:
        return part._read(self.name)

    @overload
    def __get__(self, part: None, owner: type) -> "Self": ...
    @overload
    def __get__(self, part: "Part", owner: type) -> T: ...
    def __get__(self, part: "Part | None", owner: type) -> Any:
        return self if part is None else self.decode(part)

    def __set__(self, part: "Part", value: Any) -> None:
        part.update(**{self.name: value})


class Part(Handle):
    """A handle to a C object. It keeps the handles that the object refers to, so that they read back as themselves."""

    _kind: ClassVar[str]
    _links: dict[str, Any]

    def __new__(cls, *args: Any, **kwargs: Any) -> "Self":
        part = super().__new__(cls)
        part.__dict__["_links"] = {}
        return part

    def update(self, **properties: Any) -> None:
        """Assigns several properties at once: all of them, or none if one is bad."""
        values: dict[str, object] = {}
        for name, value in properties.items():
            field = getattr(type(self), name, None)
            if not isinstance(field, Field):
                raise TypeError(f"{type(self).__name__} has no property {name!r} to update")
            values.update(field.encode(self, value))
        self._write(values)

    def _initialise(self, arguments: dict[str, Any]) -> None:
        """Assigns a constructor's `locals()`. A `name` is the user's own, and stays in Python."""
        skipped = ("self", "__class__", "name")
        Part.update(self, **{name: value for name, value in arguments.items() if name not in skipped})
        if "name" in arguments:
            self.__dict__["name"] = arguments["name"]

    def _write(self, values: dict[str, object]) -> None:
        self._set(values)
        for name, value in values.items():
            if isinstance(value, Handle | tuple):
                self._links[name] = value
            elif value is None:
                self._links.pop(name, None)

    def _read(self, name: str) -> Any:
        return self._links[name] if name in self._links else self._get(name)

    def __setattr__(self, name: str, value: object) -> None:
        # A misspelt property must not pass in silence.
        if not name.startswith("_") and not hasattr(type(self), name):
            raise AttributeError(f"{type(self).__name__} has no property {name!r}")
        super().__setattr__(name, value)

    def __copy__(self) -> "Self":
        twin = self._clone()
        twin.__dict__.update(self.__dict__, _links=dict(self._links))
        return twin

    def _python_state(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_links"}

    def __reduce__(self) -> tuple[Any, ...]:
        fields = {name: self._read(name) for name in self._field_names()}
        fields = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
        given = {name: value for name, value in fields.items() if value is not None}
        return copyreg.__newobj__, (type(self),), (given, self._python_state())  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        fields, attributes = state
        # Out-of-band pickles put arrays wherever their transport did.
        arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
        self._write(fields | {name: np.require(value, requirements=["C", "A"]) for name, value in arrays.items()})
        self.__dict__.update(attributes)

    def _describe(self, *names: str) -> str:
        """A repr that shows these properties."""
        shown = (f"{name}={brief(getattr(self, name))}" for name in dict.fromkeys(names))
        return f"{type(self).__name__}({', '.join(shown)})"

    def _unusual(self) -> list[str]:
        """The constructor's optional arguments that are no longer at their defaults."""
        parameters = inspect.signature(type(self).__init__).parameters.values()
        optional = [
            each.name for each in parameters if each.default is not each.empty and hasattr(type(self), each.name)
        ]
        blank = type(self).__new__(type(self))
        return [name for name in optional if brief(getattr(self, name)) != brief(getattr(blank, name))]


def part_of(kind: type[T]) -> Converter:
    """Lets one class's instances through."""
    return lambda value, name: _convert.instance(value, kind, name)


def parts(kind: type[T]) -> Converter:
    """Converts a sequence of one class's instances for a list field."""

    def convert(values: Any, name: str) -> tuple[T, ...]:
        items = values if hasattr(values, "__iter__") else [values]
        return tuple(_convert.instance(item, kind, f"each of {name}") for item in items)

    return convert
