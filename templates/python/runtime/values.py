"""Validators for the values that differ between JSON and Python."""

from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    NoReturn,
    get_args,
    get_origin,
)

from pydantic import BeforeValidator, GetPydanticSchema, Strict
from pydantic_core import PydanticCustomError, core_schema


def _convert_integral_float(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _create_number_schema(*_: object) -> core_schema.CoreSchema:
    schemas = [core_schema.int_schema(), core_schema.float_schema()]
    return core_schema.union_schema([*schemas], custom_error_type="float_type")


Int = Annotated[int, BeforeValidator(_convert_integral_float)]
"""An integer. In JSON, 1.0 equals 1."""

Float = Annotated[float, GetPydanticSchema(_create_number_schema)]
"""A number. An `int` is not converted, so that it is encoded unchanged."""

FROM_LIST = Strict(False)
"""Lets a tuple be read from a list. Its items stay strict."""


def are_equal(a: Any, b: Any) -> bool:
    """JSON equality, in which true does not equal 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(are_equal(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(are_equal, a, b))
    return isinstance(a, bool) == isinstance(b, bool) and bool(a == b)


def allow_only(*values: object) -> BeforeValidator:
    """Accepts only `values`. `Literal` cannot hold some, and accepts `True` for 1."""
    message = "Input should be one of {values}" if values else "No value is allowed"

    def check(value: Any) -> Any:
        if any(are_equal(value, allowed) for allowed in values):
            return _convert_integral_float(value)
        raise PydanticCustomError("among", message, {"values": list(values)})

    return BeforeValidator(check)


if TYPE_CHECKING:
    type Never = NoReturn
else:
    Never = Annotated[Any, allow_only()]


def get_literal_values(annotation: Any) -> tuple[Any, ...]:
    """Returns the values of a `Literal`, and none for any other annotation."""
    return get_args(annotation) if get_origin(annotation) is Literal else ()
