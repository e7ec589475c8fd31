"""Uses the package of consumer.yaml as a client would. mypy checks each `type: ignore`."""

import gc
import json
from typing import Any, assert_never, assert_type

import chat
import pytest
from pydantic import ValidationError


def unwrap[R](decoded: chat.Decoded[R]) -> R:
    assert isinstance(decoded, chat.Ok), decoded
    return decoded.message


def get_error_paths(decoded: chat.Decoded[object]) -> list[str]:
    assert isinstance(decoded, chat.Invalid), decoded
    return [error.path for error in decoded.errors]


def create_notification(method: str, **params: object) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def create_item_completed(**item: object) -> dict[str, Any]:
    return create_notification("item/completed", threadId="t", item=item)


def format_item(item: chat.Item) -> str:
    match item:
        case chat.Item_AgentMessage(text=text):
            return text
        case chat.Item_Command(exit_code=code):
            return f"exit {code}"
        case chat.Item_Unrecognized():
            return f"{item.type} {item.model_extra}"
        case _:
            assert_never(item)


def format_message(message: chat.ServerNotification) -> str:
    match message:
        case chat.ServerNotification_ItemCompleted(params=params):
            return format_item(params.item)
        case _:
            return message.method


def test_unions_work_in_match() -> None:
    values = [
        create_item_completed(type="agentMessage", text="hi"),
        create_item_completed(type="command", exitCode=1, status="paused"),
        create_item_completed(type="image", url="u"),
    ]
    messages = [unwrap(chat.decode_server_notification(value)) for value in values]
    assert list(map(format_message, messages)) == ["hi", "exit 1", "image {'url': 'u'}"]
    assert chat.encode(messages) == values


def test_a_malformed_known_variant_is_not_unknown() -> None:
    decoded = chat.decode_server_notification(
        create_item_completed(type="agentMessage", text=1)
    )
    assert get_error_paths(decoded) == ["/params/item/text"]
    tags: list[dict[str, object]] = [{}, {"type": 1}, {"type": []}]
    for tag in tags:
        decoded = chat.decode_server_notification(create_item_completed(**tag))
        assert get_error_paths(decoded) == ["/params/item"]
    assert "/refuse/why" in get_error_paths(chat.decode(chat.Verdict, {"refuse": {}}))
    for value in ("ask", {"delay": 5}):
        assert unwrap(chat.decode(chat.Verdict, value)) == value


@pytest.mark.parametrize("value", [None, [], "text", {}, {"method": []}])
def test_a_value_without_a_method_is_invalid(value: object) -> None:
    assert chat.decode_server_notification(value).kind == "invalid"


def test_a_tag_is_needed_to_decode_but_not_to_construct() -> None:
    item = chat.Item_AgentMessage(text="hi")
    assert chat.encode(item) == {"type": "agentMessage", "text": "hi"}
    assert isinstance(item, chat.Text)
    assert get_error_paths(chat.decode(chat.Item_AgentMessage, {"text": "hi"})) == [
        "/type"
    ]
    unversioned = {"method": "warning", "params": {"message": "m"}}
    assert get_error_paths(chat.decode_server_notification(unversioned)) == ["/jsonrpc"]


def test_constructors_take_attribute_names_and_decoders_wire_names() -> None:
    assert chat.encode(chat.Settings(must_or_null="a")) == {"mustOrNull": "a"}
    assert get_error_paths(chat.decode(chat.Settings, {"must_or_null": "a"})) == [
        "/mustOrNull"
    ]
    with pytest.raises(TypeError, match="mustOrNull"):
        chat.Settings(mustOrNull="a")  # type: ignore[call-arg]
    with pytest.raises(ValidationError):
        chat.Settings()  # type: ignore[call-arg]
    with pytest.raises(ValidationError):
        chat.Settings(must_or_null=1)  # type: ignore[arg-type]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("count", value) for value in ("1", True, 1.5, -1, None)],
        *[("level", value) for value in ("1", True, float("nan"))],
        *[("on", value) for value in (1, "true")],
        *[("mayOmit", value) for value in (1, None)],
        *[("span", value) for value in ("ab", ["a", "1"])],
    ],
)
def test_nothing_is_coerced(name: str, value: object) -> None:
    [path] = get_error_paths(
        chat.decode(chat.Settings, {"mustOrNull": None, name: value})
    )
    assert path.startswith(f"/{name}")


@pytest.mark.parametrize(
    "text",
    [
        '{"mustOrNull": null}',
        '{"mustOrNull": null, "mayOrNull": null, "anything": null}',
        '{"mustOrNull": null, "may_or_null": 1, "must_or_null": 2}',
        '{"mustOrNull": null, "mayOrNull": "a", "may_or_null": 1}',
        '{"mustOrNull": "\\ud83d", "anything": {"\\ud83d": ["\\ud83d"]}}',
        '{"mustOrNull": null, "count": 18446744073709551617, "level": 9007199254740993}',
        '{"mustOrNull": null, "level": 0.5, "span": ["a", 1], "later": {"a": null}}',
    ],
)
def test_round_trips_exactly(text: str) -> None:
    settings = unwrap(chat.decode(chat.Settings, json.loads(text)))
    assert json.dumps(chat.encode(settings)) == text


def test_an_integral_float_is_an_integer() -> None:
    settings = unwrap(chat.decode(chat.Settings, {"mustOrNull": None, "count": 1.0}))
    assert repr(settings.count) == "1"


def test_none_is_written_only_where_null_is_allowed_and_given() -> None:
    settings = chat.Settings(must_or_null=None, may_omit=None)
    assert "may_or_null" not in settings.model_fields_set
    assert chat.encode(settings) == {"mustOrNull": None}
    settings.may_or_null = settings.may_omit = None
    assert chat.encode(settings) == {"mustOrNull": None, "mayOrNull": None}
    assert settings.model_dump(exclude_unset=True) == chat.encode(settings)


def test_a_secret_is_not_shown() -> None:
    settings = chat.Settings(must_or_null=None, api_key="hunter2")
    assert "hunter2" not in repr(settings)
    assert chat.encode(settings)["apiKey"] == "hunter2"
    with pytest.raises(ValidationError) as raised:
        chat.Settings(api_key="hunter2")  # type: ignore[call-arg]
    assert "hunter2" not in str(raised.value)


def decode_result[R](request: chat.RequestFor[R], result: object) -> R:
    return unwrap(request.decode_result(result))


def test_a_request_decodes_its_result() -> None:
    params = chat.Settings(must_or_null=None)
    request = chat.ClientRequest_SettingsWrite(id=1, params=params)
    assert chat.encode(request) == {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "settings/write",
        "params": {"mustOrNull": None},
    }
    assert assert_type(decode_result(request, {"revision": 2}).revision, int) == 2
    verdict = decode_result(chat.ClientRequest_VerdictRead(id="a"), "allow")
    assert assert_type(verdict, chat.Verdict) == "allow"
    assert get_error_paths(chat.decode_client_result("configure", {})) == ["/revision"]
    assert chat.decode_client_result("later", 1) == chat.Unknown("later", 1)


def test_a_payload_is_flattened_into_the_event() -> None:
    counted = chat.EventMsg_Counted(payload={"a": 1, "payload": 2})
    either = chat.EventMsg_Either(payload=chat.Either_A(text="hi"))
    values = [
        {"type": "counted", "a": 1, "payload": 2},
        {"type": "either", "k": "a", "text": "hi"},
    ]
    assert chat.encode([counted, either]) == values
    assert [unwrap(chat.decode_event_msg(value)) for value in values] == [
        counted,
        either,
    ]
    assert get_error_paths(chat.decode_event_msg({"type": "either", "k": "a"})) == [
        "/text"
    ]


def test_routes() -> None:
    def get_route(method: str, **params: object) -> chat.Route:
        decoded = chat.decode_server_notification(create_notification(method, **params))
        return chat.route_of(decoded if decoded.kind == "unknown" else unwrap(decoded))

    assert get_route("warning", message="m", threadId="t") == chat.ScopedRoute(
        "thread", "t"
    )
    assert get_route("warning", message="m", threadId=None) == chat.GlobalRoute()
    assert get_route("warning", message="m", threadId="") == chat.InvalidRoute()
    assert get_route("job/done", job={"id": 0}) == chat.ScopedRoute("job", 0)
    assert get_route("later", threadId="t") == chat.InvalidRoute()
    route = get_route("warning", message="m")
    if route.kind == "thread":
        assert_type(route.id, str)


def test_a_value_nested_too_deeply_is_invalid() -> None:
    tree: Any = {"children": []}
    for _ in range(5000):
        tree = {"children": [tree]}
    assert chat.decode(chat.Tree, tree).kind == "invalid"


def test_pydantic_itself_reads_and_describes_the_classes() -> None:
    text = json.dumps(create_item_completed(type="agentMessage", text="hi"))
    message = chat.ServerNotification_ItemCompleted.model_validate_json(text)
    assert json.loads(message.model_dump_json(exclude_unset=True)) == json.loads(text)
    assert "Item_Command" in message.model_json_schema()["$defs"]


def test_the_import_keeps_garbage_collection_enabled() -> None:
    assert gc.isenabled()
