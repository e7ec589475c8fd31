"""Builds validators for chains of classes of any length."""

from contextvars import ContextVar
from threading import RLock

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

_MAX_DEPTH = 16
_depth = ContextVar("depth", default=0)
# A class has no validator while it is built, which another thread must not see.
_build_lock = RLock()


def build_model(model: type[BaseModel]) -> type[BaseModel]:
    """Builds the validator of `model`. The caller's variables resolve no type name."""
    with _build_lock:
        model.model_rebuild(_types_namespace={})
    return model


def get_nested_schema(
    model: type[BaseModel], handler: GetCoreSchemaHandler
) -> CoreSchema:
    """Limits pydantic's recursion: a class at `_MAX_DEPTH` is built on first use."""
    if _depth.get() == _MAX_DEPTH:
        return core_schema.no_info_plain_validator_function(
            lambda value: build_model(model).model_validate(value),
            json_schema_input_schema=core_schema.dict_schema(),
        )
    token = _depth.set(_depth.get() + 1)
    try:
        return handler(model)
    finally:
        _depth.reset(token)
