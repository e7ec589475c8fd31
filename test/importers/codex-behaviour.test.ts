import { expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { filterMessages } from "../../src/importers/filter-messages.js";
import {
  createBundle,
  createDocuments,
  importValues,
  createMessage,
  createObject,
  importProgram,
  createRef,
  string,
} from "./support.js";

const createSchema = (capabilities) =>
  createBundle({
    ClientRequest: {
      oneOf: [createMessage("initialize", createRef("InitializeParams")), createMessage("run", createObject({}))],
    },
    ServerRequest: { oneOf: [createMessage("approve", createObject({}))] },
    ServerNotification: { oneOf: [createMessage("serverRequest/resolved", createObject({ requestId: string }))] },
    InitializeParams: createObject({ capabilities: { anyOf: [createRef("Capabilities"), { type: "null" }] } }),
    Capabilities: createObject(capabilities),
  });

const schema = createSchema({ experimentalApi: { type: "boolean" } });
const importExperimental = (source) =>
  importSchemas(createDocuments(source), { experimental: createDocuments(source)[0] });

test("serverRequest/resolved withdraws server requests, and no client request", () => {
  const { messages } = importProgram(createDocuments(schema));
  const expected = { message: "serverRequest/resolved", id: "params.requestId" };
  expect(messages.serverRequests.get("approve").withdrawnBy).toEqual(expected);
  expect(messages.clientRequests.get("run").withdrawnBy).toBeUndefined();
});

test("--experimental sets wire.optIn", () => {
  const { definition } = importExperimental(schema);
  expect(definition.wire.optIn).toEqual({ request: "initialize", path: "params.capabilities.experimentalApi" });
  expect(filterMessages(definition, ["initialize"]).wire).toEqual(definition.wire);
});

test("wire.optIn is absent without --experimental, the flag or its request", () => {
  expect(importValues(schema).definition.wire).toEqual({ jsonrpc: false });
  expect(importExperimental(createSchema({})).definition.wire).toEqual({ jsonrpc: false });
  expect(filterMessages(importExperimental(schema).definition, ["run"]).wire).toEqual({ jsonrpc: false });
});
