import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { beforeAll, describe, expect, test } from "vitest";
import { SourceDocument } from "../../src/source/document.js";
import { runCli, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { getFindings } from "../support/definition.js";
import { generateProject } from "../support/project.js";

async function importDefinition(...schemas) {
  const cwd = createTempDirectory();
  const { status, stdout, stderr } = await runCli(["import", ...schemas.map((path) => getCorpusPath("codex", path))], {
    cwd,
  });
  if (status !== 0) throw new Error(stdout + stderr);
  const { value } = new SourceDocument("", readFileSync(join(cwd, "protocol/protocol.yaml"), "utf8")).parse();
  return { ...value, generate: { targets: ["typescript"] } };
}

const toYaml = (definition) =>
  Object.entries(definition)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    .join("\n");

const readServerMessages = (version) =>
  globSync("*.jsonl", { cwd: getCorpusPath("codex", version, "traces"), absolute: true, ignore: "*.rollout.jsonl" })
    .toSorted()
    .flatMap((file) => readFileSync(file, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line))
    .flatMap(({ from, message }) => (from === "server" ? message : []));

describe("Codex 0.107.0", () => {
  let base;
  beforeAll(async () => {
    base = await importDefinition("0.107.0/EventMsg.json", "0.107.0/ServerNotification.json");
  });

  function declareProjections(projections) {
    const definition = { ...structuredClone(base), context: { threadId: "string" } };
    for (const [name, projection] of Object.entries(projections)) definition.events[name].projection = projection;
    return definition;
  }

  /** Returns the projections of the recorded events `name`, and the recorded notifications `method`. */
  function replayEvents(module, name, method) {
    const sent = readServerMessages("0.107.0");
    const projected = sent
      .filter((message) => message.method === `codex/event/${name}`)
      .flatMap(({ params: { id, msg, conversationId } }) => module.project({ id, msg }, { threadId: conversationId }));
    return { projected, recorded: sent.filter((message) => message.method === method) };
  }

  test("declared projections reproduce the recorded notifications", async () => {
    const projections = {
      agent_message_content_delta: { to: "item/agentMessage/delta", drop: ["thread_id"] },
      reasoning_raw_content_delta: { to: "item/reasoning/textDelta", drop: ["thread_id"] },
      stream_error: {
        to: "error",
        set: { turnId: "event.id", "error.message": "payload.message", willRetry: { const: true } },
      },
    };
    const { module, typecheck } = await generateProject(toYaml(declareProjections(projections)));
    expect(typecheck()).toBe("");
    for (const [name, { to }] of Object.entries(projections)) {
      const { projected, recorded } = replayEvents(module, name, to);
      expect(recorded.length).toBeGreaterThan(0);
      expect(projected).toStrictEqual(recorded);
    }
  });

  const items = {
    item_started: { to: "item/started", drop: ["thread_id"] },
    item_completed: { to: "item/completed", drop: ["thread_id"] },
  };

  test("TurnItem to ThreadItem is rejected for the two fields that Codex computes or renames", () => {
    const findings = getFindings(toYaml(declareProjections({ item_started: items.item_started })));
    expect(
      findings
        .filter(({ severity }) => severity === "error")
        .map(({ message }) => message)
        .toSorted(),
    ).toEqual([
      '"item.content.url" of item/started is required and has no source (variant "image").',
      '"item.text" of item/started is required and has no source (variant "AgentMessage").',
    ]);
  });

  test("with those two optional, items convert as recorded except for the fields that have no source", async () => {
    const definition = declareProjections(items);
    for (const [type, variant, field] of [
      ["UserInput", "image", "url"],
      ["ThreadItem", "agentMessage", "text"],
    ]) {
      const declared = definition.types[type].variants[variant];
      const fields = declared.fields ?? declared;
      fields[`${field}?`] = fields[field];
      delete fields[field];
    }
    const { module, typecheck } = await generateProject(toYaml(definition));
    expect(typecheck()).toBe("");
    for (const [name, { to }] of Object.entries(items)) {
      const { projected, recorded } = replayEvents(module, name, to);
      for (const { item } of recorded.map(({ params }) => params)) {
        for (const field of { agentMessage: ["text"], reasoning: ["summary", "content"] }[item.type] ?? [])
          delete item[field];
      }
      expect(new Set(projected.map(({ params }) => params.item.type)).size).toBe(3);
      expect(projected).toStrictEqual(recorded);
    }
  });
});

test("each notification of Codex 0.154.0 can be projected from an event of its own shape", async () => {
  const definition = await importDefinition("0.154.0/schema.json");
  const notifications = Object.entries(definition.serverNotifications);
  definition.events = Object.fromEntries(
    notifications.map(([name, { params }]) => [
      `core/${name}`,
      { payload: params, persistence: "durable", projection: name },
    ]),
  );
  const { module, typecheck } = await generateProject(toYaml(definition));
  expect(typecheck()).toBe("");
  const recorded = readServerMessages("0.154.0").filter(
    (message) => message.method !== undefined && message.id === undefined,
  );
  expect(recorded).toHaveLength(556);
  for (const { method, params } of recorded) {
    const [projected] = module.project({ id: "", msg: { ...params, type: `core/${method}` } }, {});
    expect(module.decodeServerNotification(projected)).toMatchObject({ kind: "ok", message: { method } });
  }
});
