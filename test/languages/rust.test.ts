import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { printDefinition } from "../../src/importers/print.js";
import { toCanonicalJson } from "../../src/json-schema/json.js";
import { getMessages, getMessageType } from "../../src/ir/program.js";
import { SourceDocument } from "../../src/source/document.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";
import { definition as conversions } from "../projections/conversions.js";
import { generateValues } from "../projections/values.js";
import { root } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { createDocument } from "../support/definition.js";
import { generateCrate } from "./rust-crate.js";
import { removeUndeclaredFields, loadRecordedNotifications } from "./support.js";

function importDefinition(path) {
  const file = getCorpusPath(path);
  return printDefinition(importSchemas([new SourceDocument(file, readFileSync(file, "utf8"))]).definition);
}

function expectEachMessageTested(crate) {
  const [, generated, documentation] = crate.runTests();
  expect(generated).toBeGreaterThan(getMessages(crate.program).length);
  expect(documentation).toBe(0);
}

test("the repository's definition passes its tests, and serves the TypeScript client over stdio", async () => {
  const definition = readFileSync(join(root, "protocol/protocol.yaml"), "utf8");
  const crate = await generateCrate(definition, ["server"]);
  expectEachMessageTested(crate);

  const { createClient, serverMethods } = await import("../../generated/typescript/index.js");
  const { spawnTransport } = await import("../../generated/typescript/node.js");
  const approval = "item/commandExecution/requestApproval";
  const approvalRequests = [];
  const validationErrors = [];
  const client = createClient(spawnTransport(crate.buildExample("server"), []), {
    handlers: { [approval]: (params) => (approvalRequests.push(params), { decision: "decline" }) },
    ignore: serverMethods.filter((method) => method !== approval),
    onInvalid: (errors) => validationErrors.push(errors),
  });
  expect(await client.request("initialize", { clientName: "é" })).toEqual({ userAgent: "rust for é" });
  await client.notify("initialized");
  const done = client.until("turn/completed");
  const started = await client.request("turn/start", { threadId: "t", text: "ls\n" });
  expect(started).toEqual({ turn: { id: "turn-1", status: "inProgress" } });
  expect(await done).toEqual({ threadId: "t", turn: { id: "turn-1", status: "failed", error: "decline" } });
  expect(approvalRequests).toEqual([{ threadId: "t", turnId: "turn-1", itemId: "item-1", command: "ls\n" }]);
  await expect(client.request("thread/start")).rejects.toMatchObject({ code: -32601 });
  await client.close();
  expect(validationErrors).toEqual([]);
});

test("ACP passes its tests", async () =>
  expectEachMessageTested(await generateCrate(importDefinition("acp/0.10.8/schema.json"))));

test("Codex 0.154.0 passes its tests, and its recorded notifications round-trip unchanged", async () => {
  const crate = await generateCrate(importDefinition("codex/0.154.0/schema.json"), ["echo"]);
  expectEachMessageTested(crate);
  const { program } = crate;
  const recorded = loadRecordedNotifications();
  const expected = recorded.map((sent) =>
    removeUndeclaredFields(getMessageType(program, program.messages.serverNotifications.get(sent.method)), sent),
  );
  expect(crate.runEcho(recorded.map((sent) => JSON.stringify(sent))).map((line) => JSON.parse(line))).toEqual(expected);
  expect(expected).toHaveLength(556);
});

const scopedMessages = {
  e: ["threadId: string", "thread"],
  maybe: ["threadId?: string | null, v?: { type: string, experimental: true }", "thread"],
  deep: ["item: CoreItem, at?: { fields: { id: string | integer } }", "{ thread: params.at.id }"],
  either: [
    "on: { anyOf: [{ fields: { id: string, a: integer } }, { fields: { id: string } }] }",
    "{ job: params.on.id }",
  ],
  trial: ["v: { anyOf: [{ type: string, pattern: ^a, experimental: true }, string] }, w: Trial", "global"],
};
const formatScopedMessages = (formatMessage) =>
  Object.entries(scopedMessages).map(([name, parts]) => `  s_${name}: ${formatMessage(`s_${name}`, ...parts)}\n`);
const trialType = `  Trial: { type: array, items: { tag: t, variants: { old: { n?: { type: integer, experimental: true } }, new: { experimental: true } } } }\n`;
const routedDefinition = conversions
  .replace(
    /(?<=^serverNotifications:[^]*)^( {2}\w+:(?: \{|\n {3}))(?! ?\})/gm,
    (_, head) => `${head} scope: global${head.endsWith("{") ? "," : "\n   "}`,
  )
  .replace("ping: {}", "ping: { scope: global }")
  .replace(
    "context: { threadId: string,",
    "scopes: { thread: params.threadId, job: params.id }\ncontext: { threadId: string,",
  )
  .replace(
    /^events:\n/m,
    `${trialType}$&${formatScopedMessages((name, fields) => `{ payload: { ${fields} }, persistence: transient, projection: { to: ${name}${fields.startsWith("threadId") ? `, set: { threadId: payload.threadId }` : ""} } }`).join("")}`,
  )
  .replace(
    /^serverNotifications:\n/m,
    `$&${formatScopedMessages((_name, fields, scope) => `{ params: { ${fields} }, scope: ${scope} }`).join("")}`,
  );

test("1,000 random events are projected, routed, filtered and stored the same as in TypeScript", async () => {
  const crate = await generateCrate(createDocument(routedDefinition).text, ["echo"], "rust, typescript");
  expectEachMessageTested(crate);
  const { project, routeOf, forConnection, isDurable } = await import(
    join(crate.directory, "generated/typescript/index.ts")
  );
  const { graph, messages } = crate.program;
  const anyObject = graph.getReference({ type: "object" });
  const events = [...messages.events.values()].map(({ name, input = graph.any, type }) =>
    generateValues(input.target.kind === "any" ? anyObject : input)
      .map((payload) => ({ id: "turn", msg: { ...removeUndeclaredFields(input, payload), type: name } }))
      .filter(({ msg }) => isValidValue(type, msg)),
  );
  const lines = (await fc.sample(fc.noBias(fc.oneof(...events)), { seed: 8, numRuns: 1000 })).map((event) =>
    JSON.stringify(event),
  );
  const context = { threadId: "t", sent_at: 7 };
  const expected = lines.map((line) => {
    const event = JSON.parse(line);
    const sends = project(event, context).map((message) => ({
      message,
      route: routeOf(message),
      stable: forConnection(message, { experimental: false }) ?? null,
    }));
    return toCanonicalJson({ durable: isDurable(event.msg), sends });
  });
  expect(crate.runEcho(lines, JSON.stringify(context)).map((line) => toCanonicalJson(JSON.parse(line)))).toEqual(
    expected,
  );
  for (const outcome of ['"thread"', '"job"', '"global"', '"invalid"', '"durable":true', '"durable":false']) {
    expect(expected.join()).toContain(outcome);
  }
});
