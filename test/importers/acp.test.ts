import { expect, test } from "vitest";
import { createDocuments, importValues, createObject, importProgram, string } from "./support.js";

const createRef = (name) => ({ $ref: `#/$defs/${name}` });
const createMethodType = (method, side, fields = { id: string }) =>
  createObject(fields, { "x-method": method, "x-side": side });
const createWrapper = (...names) =>
  createObject({
    method: string,
    params: { anyOf: names.map((name) => ({ allOf: [createRef(name)], description: "Do it." })) },
  });
const formatFindings = ({ findings }) => findings.map(({ severity, message }) => `${severity}: ${message}`);

test("x-side gives the receiver of a method, and the response with the same x-method is its result", () => {
  const $defs = {
    ClientRequest: createWrapper("AskRequest"),
    AskRequest: createMethodType("ask", "agent"),
    ReplyResponse: createMethodType("ask", "agent"),
    ListRequest: createMethodType("list", "client", {}),
    ListResponse: createMethodType("list", "client"),
    UpdateNotification: createMethodType("update", "client"),
    StopNotification: createMethodType("stop", "agent"),
  };
  const { definition, findings } = importValues({ $defs });
  const { types, ...messages } = definition;
  expect(messages).toEqual({
    format: 1,
    name: "acp",
    clientRequests: { ask: { description: "Do it.", params: "AskRequest", result: "ReplyResponse" } },
    serverRequests: { list: { "params?": "ListRequest", result: "ListResponse", wait: "block" } },
    clientNotifications: { stop: { params: "StopNotification" } },
    serverNotifications: { update: { params: "UpdateNotification" } },
  });
  expect(types.AskRequest).toEqual({ fields: { id: "string" } });
  expect(types.ClientRequest).toBeUndefined();
  expect(findings).toEqual([]);
});

test.each(["both", "protocol"])("both sides send a method whose x-side is %s", (side) => {
  const $defs = {
    PingRequest: createMethodType("ping", side),
    PingResponse: createMethodType("ping", side),
    XNotification: createMethodType("x", side),
  };
  const { messages } = importProgram(createDocuments({ $defs }));
  const names = (union) => [...messages[union].keys()];
  expect(["clientRequests", "serverRequests"].map(names)).toEqual([["ping"], ["ping"]]);
  expect(["clientNotifications", "serverNotifications"].map(names)).toEqual([["x"], ["x"]]);
});

test("a response that is a null with a title is the result of the request with that name", () => {
  const AgentResponse = { anyOf: [{ title: "LoadResponse", type: "null" }] };
  const { definition } = importValues({ $defs: { AgentResponse, LoadRequest: createMethodType("load", "agent") } });
  expect(definition.clientRequests.load.result).toBe("null");
});

test("each method that cannot be imported gets a finding", () => {
  const $defs = {
    ClientRequest: createWrapper("ExtRequest", "ModeRequest"),
    ExtRequest: {},
    ModeRequest: createObject({}),
    RelayRequest: createMethodType("relay", "agent"),
    RelayNotification: createMethodType("relay", "agent"),
    OddNotification: createMethodType("odd", "proxy"),
  };
  expect(formatFindings(importValues({ $defs }))).toEqual([
    "note: ExtRequest is a placeholder for extension methods, which the schema does not name.",
    'warning: Omitted the methods that take ModeRequest, which has no "x-method".',
    "warning: Found no result type for relay.",
    "warning: Omitted relay: a request has the name of this notification.",
    'warning: Omitted odd: its "x-side" names no known side.',
  ]);
});

test("a version without x-method is detected as ACP, and gets a warning", () => {
  const empty = ["AgentRequest", "AgentResponse", "AgentNotification", "ClientResponse"].map((name) => [
    name,
    { anyOf: [{ type: "null" }] },
  ]);
  const $defs = {
    ...Object.fromEntries(empty),
    ClientRequest: { anyOf: [createRef("AskRequest")] },
    AskRequest: createObject({}),
  };
  expect(formatFindings(importValues({ $defs }))).toEqual([expect.stringMatching(/^warning: Omitted .* AskRequest/)]);
});

test("$/cancel_request withdraws the requests of both sides, which still get a response", () => {
  const requests = { AskRequest: createMethodType("ask", "agent"), ListRequest: createMethodType("list", "client") };
  const CancelNotification = createMethodType("$/cancel_request", "protocol", { requestId: string });
  const { messages } = importProgram(createDocuments({ $defs: { ...requests, CancelNotification } }));
  const expected = { message: "$/cancel_request", id: "params.requestId", errorCode: -32800 };
  expect(messages.clientRequests.get("ask").withdrawnBy).toEqual(expected);
  expect(messages.serverRequests.get("list").withdrawnBy).toEqual(expected);
  expect(importValues({ $defs: requests }).definition.clientRequests.ask.withdrawnBy).toBeUndefined();
});

test("x-deserialize marks become lenient fields and lenient elements", () => {
  const onError = { "x-deserialize-default-on-error": true };
  const onNull = { "x-deserialize-default-on-null": true };
  const list = { type: "array", items: createRef("Id") };
  const properties = {
    title: { ...string, ...onError },
    entries: { ...list, minItems: 1, ...onError, "x-deserialize-skip-invalid-items": true },
    args: { ...list, ...onNull },
    parent: { ...createRef("Id"), ...onNull },
  };
  const AskRequest = { ...createMethodType("ask", "agent", properties), required: ["entries", "args"] };
  expect(importValues({ $defs: { AskRequest, Id: string } }).definition.types.AskRequest.fields).toEqual({
    "title?": { type: "string", lenient: true },
    entries: { type: "array", items: { type: "Id", lenient: true }, lenient: true, default: [] },
    args: { type: "Id[]", lenient: "nullOnly", default: [] },
    "parent?": { type: "Id", lenient: "nullOnly" },
  });
});
