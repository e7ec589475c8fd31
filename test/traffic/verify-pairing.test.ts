import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatReport, verify } from "../../src/index.js";
import { checkTrace, fromClient, createNotification, fromServer } from "../support/verifier.js";
import { createTempDirectory } from "../support/cli.js";
import { compileProgram } from "../support/definition.js";

const program = compileProgram(`
  wire: { jsonrpc: false }
  clientNotifications:
    cancel: { params: { id: integer } }
  serverNotifications:
    cancelled: { params: { id: integer } }
  clientRequests:
    prompt: { result: {}, withdrawnBy: { message: cancel, id: params.id, errorCode: -32800 } }
    listen: { result: {}, cancelledBy: { message: cancelled, id: params.id } }
    count: { params: { of: string }, result: { count: integer } }
`);

const createRequest = (method, params) => fromClient({ id: 1, method, params });
const cancel = fromClient({ method: "cancel", params: { id: 1 } });
const error = { code: -32800, message: "Cancelled" };
const errorResponse = fromServer({ id: 1, error });

test.each([
  ["a cancelled request with its error", [createRequest("prompt"), cancel, errorResponse], []],
  ["a cancelled request with its result", [createRequest("prompt"), cancel, fromServer({ id: 1, result: {} })], []],
  ["a cancelled request with no response", [createRequest("prompt"), cancel], ["pairing:1"]],
  [
    "a cancelled request with two responses",
    [createRequest("prompt"), cancel, errorResponse, errorResponse],
    ["pairing:4"],
  ],
  ["a request that its receiver cancels", [createRequest("listen"), createNotification("cancelled", { id: 1 })], []],
  [
    "a request without cancelledBy",
    [createRequest("prompt"), createNotification("cancelled", { id: 1 })],
    ["pairing:1"],
  ],
  ["an error with no id", [fromServer({ error })], []],
  ["an error with no id after a valid request", [createRequest("prompt"), fromServer({ error })], ["pairing:1"]],
  ["a result with no id", [fromServer({ result: {} })], ["schema:1"]],
  [
    "null for optional params and an empty result",
    [createRequest("prompt", null), fromServer({ id: 1, result: null })],
    [],
  ],
  [
    "null for required fields",
    [createRequest("count", null), fromServer({ id: 1, result: null })],
    ["schema:1", "schema:2"],
  ],
  ["a response with neither result nor error", [createRequest("prompt"), fromServer({ id: 1 })], ["schema:2"]],
])("%s", (_, trace, expected) => expect(checkTrace(trace, program).locations).toEqual(expected));

test("ids and keys above 2^53 keep their digits in findings and in the timeline", async () => {
  const definition = `
    format: 1
    name: a
    wire: { jsonrpc: false }
    clientRequests: { get: { params: { key: { type: integer, bigint: true } }, result: {} } }
    promises:
      closes:
        says: S
        lifecycle: { open: { message: get, key: params.key }, close: { response: get, key: params.key } }`;
  const trace = [
    '{"from":"client","message":{"id":9007199254740992,"method":"get","params":{"key":9007199254740996}}}',
    '{"from":"client","message":{"id":9007199254740993,"method":"get","params":{"key":9007199254740997}}}',
    '{"from":"server","message":{"id":9007199254740992,"result":{}}}',
  ];
  const directory = createTempDirectory({ "protocol.yaml": definition, "trace.jsonl": trace.join("\n") });
  const [file, traceFile, html] = ["protocol.yaml", "trace.jsonl", "page.html"].map((name) => join(directory, name));
  const report = await verify({ file, traces: [traceFile], html });
  expect(report.findings).toMatchObject([
    { code: "closes", line: 2, message: expect.stringContaining("[9007199254740997]") },
    { code: "pairing", line: 2, message: expect.stringContaining("id 9007199254740993") },
  ]);
  expect(await formatReport(report, "json")).toMatch(/"key": ?\[\s*9007199254740993\s*\]/);
  expect(readFileSync(html, "utf8")).toContain(String.raw`\"id\":9007199254740993`);
});
