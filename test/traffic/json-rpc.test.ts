import { expect, test } from "vitest";
import { JsonRpcCodec } from "../../src/wire/json-rpc.js";

const codec = new JsonRpcCodec(true);

test.each([
  [
    { id: 1, method: "a", params: [2] },
    { role: "request", name: "a", id: 1, input: [2] },
  ],
  [
    { id: null, method: 7 },
    { role: "request", name: 7, id: null },
  ],
  [{ method: "a" }, { role: "notification", name: "a" }],
  [
    { id: 1, result: null },
    { role: "response", id: 1, output: null },
  ],
  [{ error: { code: 1 } }, { role: "response", error: { code: 1 } }],
  [{}, { role: "response" }],
])("decodeFrame(%j)", (frame, expected) => expect(codec.decodeFrame(frame)).toEqual(expected));

test.each([
  [{ name: "a", input: {} }, { id: 1 }, '{"method":"a","params":{}}'],
  [{ name: "a", input: {}, id: 2 }, { jsonrpc: "2.0", id: 1 }, '{"jsonrpc":"2.0","id":2,"method":"a","params":{}}'],
])("encodeCall(%j, %j)", (call, template, expected) => {
  expect(JSON.stringify(codec.encodeCall(call, template))).toBe(expected);
});

test.each([
  [{ jsonrpc: "2.0", id: 1, result: {} }, undefined],
  [{ id: 1, result: {} }, "/jsonrpc"],
  [{ jsonrpc: "2.0", id: [], result: {} }, "/id"],
  [{ jsonrpc: "2.0", id: 1, error: { code: "1", message: "" } }, "/error/code"],
  [{ jsonrpc: "2.0", id: 1, error: { code: "opaque", message: "" } }, undefined],
  [{ jsonrpc: "2.0", id: 1, error: { code: 1 } }, "/error/message"],
])("findResponseError(%j) is at %s", (response, expected) => {
  expect(codec.findResponseError(response, (value) => value === "opaque")?.path).toBe(expected);
});
