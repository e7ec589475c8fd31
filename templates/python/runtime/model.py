"""The base class of all models, which maps attribute names to wire names."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar, dataclass_transform

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema

from .nesting import build_model, get_nested_schema
from .values import get_literal_values

# An error does not quote the value, which may hold a secret.
STRICT = ConfigDict(strict=True, allow_inf_nan=False, hide_input_in_errors=True)

FIXED: Any = ...
"""Marks a constant field: a constructor sets it, and a decoder requires it."""

if TYPE_CHECKING:
    type Omittable[T] = T | None
    """A field that is `None` when it is absent, and is never null in JSON."""
else:
    Omittable = Annotated[TypeVar("T"), Field(exclude_if=lambda value: value is None)]


@cache
def wire(name: str, *, default: Any = ..., secret: bool = False) -> Any:
    """Sets a field's name in JSON. Type checkers would use `alias` as its keyword."""
    return Field(default, alias=name, repr=not secret)


def get_wire_name(attribute: str, field: FieldInfo) -> str:
    return attribute if field.alias is None else field.alias


@dataclass_transform(kw_only_default=True, field_specifiers=(wire,))
class Model(BaseModel):
    """A JSON object. Keys that the protocol does not declare are in `model_extra`."""

    # Validators are built on first use, since most programs need few of them.
    model_config = STRICT | ConfigDict(
        extra="allow",
        serialize_by_alias=True,
        protected_namespaces=(),
        defer_build=True,
    )

    def __init__(self, /, **attributes: Any) -> None:
        super().__init__(**self._to_wire_names(attributes))

    # Otherwise pydantic would decode by calling __init__ with wire names.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        return get_nested_schema(source, handler)

    @classmethod
    def _to_wire_names(cls, attributes: dict[str, Any]) -> dict[str, Any]:
        fields = get_fields(cls)
        members = dict(_get_constants(cls))
        for attribute, value in attributes.items():
            if attribute not in fields:
                raise TypeError(f"{cls.__name__} has no attribute {attribute!r}")
            name, is_nullable = fields[attribute]
            if value is not None or is_nullable:
                members[name] = value
        return members

    def _to_members(self) -> dict[str, Any]:
        extra = self.model_extra or {}
        # pydantic also counts as set any undeclared key that has an attribute's name.
        set_names = (
            self.model_fields_set - extra.keys() if extra else self.model_fields_set
        )
        members = {
            name: value
            for attribute, (name, is_nullable) in get_fields(type(self)).items()
            if (value := self.__dict__[attribute]) is not None
            or (
                is_nullable
                and (attribute in set_names or _is_required(self, attribute))
            )
        }
        return members | extra


class FlattenedEvent(Model):
    """An event whose `payload` is a map or a union. JSON has its keys next to `type`."""

    payload_has_tag: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _nest_payload(cls, value: Any) -> Any:
        if not isinstance(value, dict) or "type" not in value:
            return value
        payload = {key: item for key, item in value.items() if key != "type"}
        return {
            "type": value["type"],
            "payload": value if cls.payload_has_tag else payload,
        }

    @classmethod
    def _to_wire_names(cls, attributes: dict[str, Any]) -> dict[str, Any]:
        return _flatten_payload(super()._to_wire_names(attributes))

    def _to_members(self) -> dict[str, Any]:
        return _flatten_payload(super()._to_members())


def _flatten_payload(event: dict[str, Any]) -> dict[str, Any]:
    return {**get_members(event.get("payload", {})), "type": event["type"]}


def _is_required(model: Model, attribute: str) -> bool:
    return type(model).model_fields[attribute].is_required()


def _cache_by_model[T](
    function: Callable[[type[Model]], T],
) -> Callable[[type[Model]], T]:
    """`functools.cache`, with a signature that type checkers accept for classes."""
    return cache(function)


@_cache_by_model
def get_fields(model: type[Model]) -> dict[str, tuple[str, bool]]:
    """Returns each attribute's wire name, and whether `None` is encoded as null."""
    return {
        attribute: (get_wire_name(attribute, field), field.exclude_if is None)
        for attribute, field in build_model(model).model_fields.items()
    }


@_cache_by_model
def _get_constants(model: type[Model]) -> dict[str, Any]:
    return {
        get_wire_name(attribute, field): values[0]
        for attribute, field in model.model_fields.items()
        if field.is_required()
        and len(values := get_literal_values(field.annotation)) == 1
    }


def get_members(value: Any) -> Any:
    """Converts a model to a dict by wire name, one level deep. Keeps other values."""
    return value._to_members() if isinstance(value, Model) else value


def encode(value: object) -> Any:
    """Converts a message, a result or any part of one to data for `json.dumps`."""
    value = get_members(value)
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    return value
