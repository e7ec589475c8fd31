import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { createSchemaDocument } from "../../src/generators/schema/index.js";
import { compileProgram } from "../support/definition.js";

const document = createSchemaDocument(
  compileProgram(`
    wire: { jsonrpc: false }
    types:
      ClientRequest: { enum: [a], open: true }
      Item: { tag: type, open: true, variants: { text: { text: { type: string, secret: true, deprecated: Gone. } } } }
    events:
      done: { payload: { item: Item }, persistence: durable, projection: none }
    clientRequests:
      start: { params: { kind: ClientRequest }, result: Item, experimental: true }
  `),
);
const ajv = new Ajv2020({ strict: true, allowUnionTypes: true, keywords: ["x-secret", "x-experimental", "x-result"] });

test.each([
  ["", { id: 1, method: "start", params: { kind: "later" } }, true],
  ["", { method: "other" }, false],
  ["/$defs/ClientRequest", { id: 1, method: "start", params: { kind: 1 } }, false],
  ["/$defs/ClientRequest_", "a", true],
  ["/$defs/EventMsg", { type: "done", item: { type: "later" } }, true],
  ["/$defs/EventMsg", { type: "done", item: { type: "text" } }, false],
  ["/$defs/ServerRequest", {}, false],
])("strict Ajv validates against #%s the value %j: %s", (pointer, value, isValid) => {
  const schema = pointer ? { $defs: document.$defs, $ref: `#${pointer}` } : document;
  expect(ajv.validate(schema, value)).toBe(isValid);
});
