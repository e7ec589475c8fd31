"""The target that a client shows a message in."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .model import get_members


@dataclass(frozen=True)
class ScopedRoute[Scope, Id]:
    """One target in a scope. `kind` is the scope's name."""

    kind: Scope
    id: Id


@dataclass(frozen=True)
class GlobalRoute:
    """The message has no specific target."""

    kind: Literal["global"] = field(default="global", init=False, repr=False)


@dataclass(frozen=True)
class InvalidRoute:
    """The key is malformed, or the method is unknown."""

    kind: Literal["invalid"] = field(default="invalid", init=False, repr=False)


class RouteKey(NamedTuple):
    """The location of a message's key in `scope`."""

    scope: str
    path: list[str]
    optional: bool = False
    numeric: bool = False


def route_by(
    keys: dict[str, RouteKey | None], message: object
) -> ScopedRoute[Any, Any] | GlobalRoute | InvalidRoute:
    """Returns the route of `message`. A malformed key is invalid, never global."""
    method = getattr(message, "method", None)
    if method not in keys:
        return InvalidRoute()
    if (key := keys[method]) is None:
        return GlobalRoute()
    value = message
    for segment in key.path:
        if not isinstance(members := get_members(value), dict):
            return InvalidRoute()
        if (value := members.get(segment)) is None:
            return GlobalRoute() if key.optional else InvalidRoute()
    is_string = isinstance(value, str) and value != ""
    is_number = key.numeric and type(value) in (int, float)
    return ScopedRoute(key.scope, value) if is_string or is_number else InvalidRoute()
