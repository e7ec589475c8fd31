"""Tagged unions, and the unknown variants of open unions."""

from typing import Any, get_args

from pydantic import AfterValidator, GetCoreSchemaHandler
from pydantic_core import PydanticCustomError, core_schema

from .model import Model, get_members, get_wire_name
from .values import get_literal_values


def get_classes_by_tag(union: Any, tag: str) -> dict[str | None, type[Model]]:
    """Maps each value of `tag` to its class. The catch-all class is under `None`."""
    return {
        value: member
        for member in get_args(union) or (union,)
        for attribute, field in member.model_fields.items()
        if get_wire_name(attribute, field) == tag
        for value in get_literal_values(field.annotation) or (None,)
    }


class Tagged:
    """Selects a variant by its tag, so a malformed variant is not decoded as unknown."""

    def __init__(self, tag: str) -> None:
        self.tag = tag

    def __get_pydantic_core_schema__(
        self, union: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        classes = get_classes_by_tag(union, self.tag)

        def get_class_name(value: Any) -> str | None:
            members = get_members(value)
            name = members.get(self.tag) if isinstance(members, dict) else None
            if not isinstance(name, str):
                return None
            model = classes.get(name) or classes.get(None)
            return model.__name__ if model else None

        expected = "a string" if None in classes else f"one of {list(classes)}"
        return core_schema.tagged_union_schema(
            {
                model.__name__: handler.generate_schema(model)
                for model in classes.values()
            },
            get_class_name,
            custom_error_type="tag",
            custom_error_message=f"Input should be an object whose {self.tag!r} is {expected}",
        )


def exclude_tags(*known: str) -> AfterValidator:
    """Rejects the `known` tag values."""

    def check(value: str) -> str:
        if value in known:
            raise PydanticCustomError("known", "Input should be an unknown tag")
        return value

    return AfterValidator(check)


def exclude_keys(*known: str) -> AfterValidator:
    """Accepts an object with exactly one key, which is not among `known`."""

    def check(value: dict[str, Any]) -> dict[str, Any]:
        if len(value) != 1 or not value.keys().isdisjoint(known):
            raise PydanticCustomError("known", "Input should have one, unknown key")
        return value

    return AfterValidator(check)
