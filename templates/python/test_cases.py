"""Tests the package with the cases in cases.json."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from pydantic import BaseModel

CASES = json.loads(Path(__file__).with_name("cases.json").read_text("utf-8"))
protocol = import_module(CASES["package"])


def parametrize_cases(kind: str) -> Callable[[Callable[[Any, Any], None]], object]:
    """Parametrizes a test with each case of `kind` and the suite that has it."""
    pairs = [(suite, case) for suite in CASES["suites"] for case in suite.get(kind, [])]
    ids = [f"{suite['title']}: {case['title']}" for suite, case in pairs]
    mark = pytest.mark.parametrize(("suite", "case"), pairs, ids=ids)
    # With no cases, the test is omitted rather than reported as skipped.
    return mark if pairs else lambda _test: None


def get_decoder(suite: Any) -> Callable[[object], Any]:
    decode = getattr(protocol, suite["decoder"])
    if "type" in suite:
        return partial(decode, getattr(protocol, suite["type"]))
    return partial(decode, suite["method"]) if "method" in suite else decode


def decode_valid(suite: Any, value: object) -> Any:
    decoded = get_decoder(suite)(value)
    assert isinstance(decoded, protocol.Ok), decoded
    return decoded.message


def assert_encodes_to(message: object, value: object) -> None:
    """Compares JSON text, since `True == 1` in Python."""

    def to_text(data: object) -> str:
        normalized = json.loads(json.dumps(data), parse_int=float)
        return json.dumps(normalized, indent=2, sort_keys=True)

    assert to_text(protocol.encode(message)) == to_text(value)


def apply_change(value: Any, path: list[str], change: Any) -> Any:
    """Edits the field at `path`. If `change` has no `to`, the field is removed."""
    if not path:
        return change["to"]
    copy = value.copy()
    key = int(path[0]) if isinstance(value, list) else path[0]
    if len(path) > 1:
        copy[key] = apply_change(value[key], path[1:], change)
    elif "to" in change:
        copy[key] = change["to"]
    else:
        del copy[key]
    return copy


def change_last_sample(suite: Any, change: Any) -> Any:
    return apply_change(suite["samples"][-1]["value"], change["at"], change)


@parametrize_cases("samples")
def test_round_trips_sample(suite: Any, case: Any) -> None:
    message = decode_valid(suite, case["value"])
    assert_encodes_to(message, case["value"])
    if "class" in suite:
        assert type(message) is getattr(protocol, suite["class"])
    if "route" in case:
        assert asdict(protocol.route_of(message)) == case["route"]
    for tag, is_tagged in suite.get("tags", []):
        assert protocol.has_tag(message, tag) == is_tagged
    if isinstance(message, BaseModel) and not message.model_extra:
        attributes = {name: getattr(message, name) for name in message.model_fields_set}
        assert_encodes_to(type(message)(**attributes), case["value"])


@parametrize_cases("refused")
def test_rejects_invalid_value(suite: Any, case: Any) -> None:
    decoded = get_decoder(suite)(change_last_sample(suite, case))
    assert isinstance(decoded, protocol.Invalid)
    assert case["error"] in [error.path for error in decoded.errors]


@parametrize_cases("tolerated")
def test_keeps_tolerated_value(suite: Any, case: Any) -> None:
    value = change_last_sample(suite, case)
    assert_encodes_to(decode_valid(suite, value), value)


@parametrize_cases("aliases")
def test_decodes_alias(suite: Any, case: Any) -> None:
    message = decode_valid(suite, change_last_sample(suite, case))
    assert_encodes_to(message, suite["samples"][-1]["value"])


@parametrize_cases("unknown")
def test_unknown_is_not_invalid(suite: Any, case: Any) -> None:
    value = case["value"]
    assert get_decoder(suite)(value) == protocol.Unknown(case["title"], value)
