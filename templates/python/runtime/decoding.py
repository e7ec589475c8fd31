"""Decodes parsed JSON to `Ok`, `Unknown` or `Invalid`. No value raises an exception."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, Protocol, overload

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from .model import STRICT, Model
from .nesting import build_model
from .unions import get_classes_by_tag
from .values import Never


@dataclass(frozen=True)
class Ok[T]:
    """A valid value."""

    message: T
    kind: Literal["ok"] = field(default="ok", init=False, repr=False)


@dataclass(frozen=True)
class Unknown:
    """A message that this version does not declare. `value` is the whole message."""

    name: str
    value: Any
    kind: Literal["unknown"] = field(default="unknown", init=False, repr=False)


@dataclass(frozen=True)
class Fault:
    """A validation error. `path` is the JSON Pointer of the invalid value."""

    path: str
    message: str


@dataclass(frozen=True)
class Invalid:
    """A value that violates its schema."""

    errors: list[Fault]
    kind: Literal["invalid"] = field(default="invalid", init=False, repr=False)


type Decoded[T] = Ok[T] | Unknown | Invalid


class RequestFor[T](Protocol):
    """Any request whose result has the type `T`."""

    def decode_result(self, value: object, /) -> Ok[T] | Invalid: ...


@overload
def decode[T](kind: type[T], value: object) -> Ok[T] | Invalid: ...
@overload
def decode(kind: object, value: object) -> Ok[Any] | Invalid: ...
def decode(kind: Any, value: object) -> Ok[Any] | Invalid:
    """Decodes the parsed JSON `value` as `kind`, which is any type of the protocol."""
    try:
        return Ok(_get_validator(kind)(value))
    except ValidationError as error:
        faults = (
            Fault(_get_pointer(item, value), item["msg"]) for item in error.errors()
        )
        return Invalid(list(dict.fromkeys(faults)))
    except RecursionError:
        return Invalid([Fault("", "Input is nested too deeply")])


@cache
def _get_validator(_kind: Any) -> Callable[[object], Any]:
    # TypeAdapter resolves type names among local variables, hence the underscore.
    if isinstance(_kind, type(Model)):
        return build_model(_kind).model_validate
    return TypeAdapter(_kind, config=STRICT).validate_python


def _get_pointer(error: ErrorDetails, value: Any) -> str:
    """Returns a JSON Pointer, without the union members that pydantic's path names."""
    segments = list(error["loc"])
    missing = [segments.pop()] if segments and error["type"] == "missing" else []
    path = []
    for segment in segments:
        is_index = isinstance(value, list) and isinstance(segment, int)
        if is_index or (isinstance(value, dict) and segment in value):
            path.append(segment)
            value = value[segment]
    escaped = (str(s).replace("~", "~0").replace("/", "~1") for s in path + missing)
    return "".join(f"/{segment}" for segment in escaped)


class Decoder:
    """Decodes one union of messages, whose names are in the member `tag`."""

    def __init__(self, union: Any, tag: str, aliases: dict[str, str]) -> None:
        self.classes: dict[str | None, Any] = (
            {} if union is Never else get_classes_by_tag(union, tag)
        )
        self.tag = tag
        self.aliases = aliases

    def decode_message(self, value: object) -> Decoded[Any]:
        if not isinstance(value, dict):
            return Invalid([Fault("", "Input should be an object")])
        name = value.get(self.tag)
        if not isinstance(name, str):
            message = (
                "Input should be a string" if self.tag in value else "Field required"
            )
            return Invalid([Fault(f"/{self.tag}", message)])
        if name in self.aliases:
            return self.decode_message(value | {self.tag: self.aliases[name]})
        model = self.classes.get(name)
        return decode(model, value) if model else Unknown(name, value)

    def decode_result(self, method: str, value: object) -> Decoded[Any]:
        model = self.classes.get(self.aliases.get(method, method))
        return model.decode_result(value) if model else Unknown(method, value)
