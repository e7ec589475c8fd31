"""The runtime of the generated modules."""

from annotated_types import Ge, Gt, Le, Lt, MaxLen, MinLen
from pydantic import Field

from .decoding import Decoded, Decoder, Invalid, Ok, Unknown, decode
from .model import FIXED, FlattenedEvent, Model, Omittable, encode, wire
from .routes import GlobalRoute, InvalidRoute, RouteKey, ScopedRoute, route_by
from .unions import Tagged, exclude_keys, exclude_tags
from .values import FROM_LIST, Float, Int, Never, allow_only

__all__ = [
    "FIXED",
    "FROM_LIST",
    "Decoded",
    "Decoder",
    "Field",
    "FlattenedEvent",
    "Float",
    "Ge",
    "GlobalRoute",
    "Gt",
    "Int",
    "Invalid",
    "InvalidRoute",
    "Le",
    "Lt",
    "MaxLen",
    "MinLen",
    "Model",
    "Never",
    "Ok",
    "Omittable",
    "RouteKey",
    "ScopedRoute",
    "Tagged",
    "Unknown",
    "allow_only",
    "decode",
    "encode",
    "exclude_keys",
    "exclude_tags",
    "route_by",
    "wire",
]
