import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { runCli, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";

const project = createTempDirectory();
let generated;

beforeAll(async () => {
  for (const args of [["import", getCorpusPath("codex/0.154.0/schema.json")], ["gen"]]) {
    const { status, stdout, stderr } = await runCli(args, { cwd: project });
    if (status !== 0) throw new Error(stdout + stderr);
  }
  const load = (name) => import(join(project, "generated/typescript", name));
  generated = { ...(await load("index.ts")), ...(await load("node.ts")) };
});

function connectStdio() {
  const transport = generated.spawnTransport("codex", ["app-server"], { stderr: "ignore" });
  onTestFinished(() => transport.destroy());
  return transport;
}

async function connectWebSocket() {
  const args = ["app-server", "--listen", "ws://127.0.0.1:0"];
  const server = spawn("codex", args, { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await closed;
  });
  for await (const line of createInterface(server.stderr)) {
    const url = /ws:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line)?.[0];
    if (url === undefined) continue;
    server.stderr.resume();
    return generated.webSocketTransport(new WebSocket(url));
  }
  throw new Error("Codex exited without printing its WebSocket URL.");
}

/** Starts a client with a new thread. `finish` closes it, and checks that every message from Codex was valid. */
async function startSession(transport, ownHandlers = {}) {
  const [deltas, items, errors] = [[], [], []];
  const handlers = {
    "item/agentMessage/delta": ({ delta }) => void deltas.push(delta),
    "item/completed": ({ item }) => void items.push(item),
    ...ownHandlers,
  };
  const client = generated.createClient(transport, {
    handlers,
    ignore: generated.serverMethods.filter((method) => !(method in handlers)),
    timeoutMs: 30_000,
    onUnknown: (message) => errors.push(message),
    onInvalid: (validationErrors, text) => errors.push({ validationErrors, text }),
    onError: (error) => errors.push(error),
  });
  await client.request("initialize", { clientInfo: { name: "protocol_test", version: "0.0.0" } });
  await client.notify("initialized");
  const threadId = (await client.request("thread/start", { cwd: createTempDirectory() })).thread.id;
  const until = (method, where = () => true) =>
    client.until(method, { where: (params) => params.threadId === threadId && where(params), idleMs: 30_000 });

  async function startTurn(text) {
    const completed = until("turn/completed").then(({ turn }) => turn.status);
    const { turn } = await client.request("turn/start", { threadId, input: [{ type: "text", text }] });
    return { completed, interrupt: () => client.request("turn/interrupt", { threadId, turnId: turn.id }) };
  }

  async function finish() {
    await client.close({ timeoutMs: 30_000 });
    expect({ error: await client.closed, errors }).toEqual({ error: undefined, errors: [] });
  }

  return { threadId, deltas, until, startTurn, finish, getItems: (type) => items.filter((item) => item.type === type) };
}

describe.each([
  ["stdio", connectStdio],
  ["a WebSocket", connectWebSocket],
])("codex app-server over %s", (_, connect) => {
  test("streams a turn", async () => {
    const { startTurn, deltas, getItems, finish } = await startSession(await connect());
    expect(await (await startTurn("Say hello.")).completed).toBe("completed");
    expect(deltas).toEqual(["Hello, ", "世界", "!"]);
    expect(getItems("agentMessage")).toMatchObject([{ text: "Hello, 世界!" }]);
    await finish();
  });

  test.each([
    ["accept", { status: "completed", exitCode: 0, aggregatedOutput: "hello\n" }],
    ["decline", { status: "declined", exitCode: null }],
  ])("requests approval and applies the decision %s", async (decision, expected) => {
    const approvalRequests = [];
    const { threadId, startTurn, getItems, finish } = await startSession(await connect(), {
      "item/commandExecution/requestApproval": (params) => {
        approvalRequests.push(params);
        return { decision };
      },
    });
    expect(await (await startTurn("Please run it.")).completed).toBe("completed");
    expect(approvalRequests).toMatchObject([{ threadId, command: expect.stringContaining("echo hello") }]);
    expect(getItems("commandExecution")).toMatchObject([expected]);
    await finish();
  });

  test("interrupts a turn that has stalled, and runs another", async () => {
    const { startTurn, until, finish } = await startSession(await connect());
    const stalled = until("item/agentMessage/delta", ({ delta }) => delta === "!");
    const turn = await startTurn("Now hang.");
    await stalled;
    await turn.interrupt();
    expect(await turn.completed).toBe("interrupted");
    expect(await (await startTurn("Say hello.")).completed).toBe("completed");
    await finish();
  });
});
