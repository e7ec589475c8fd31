import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  generatePeers,
  getProgramPath,
  startGeneratedClient,
  testClientRequests,
  testServerRequests,
} from "./support.js";

const peers = await generatePeers(
  createRequire(import.meta.url).resolve("@agentclientprotocol/sdk/schema/v1/schema.json"),
);
const requestCancelledCode = -32800;
const createPermissionResult = (optionId) => ({ outcome: { outcome: "selected", optionId } });

/** Sends `initialize`, and returns a function that runs each command as the prompt of a new session. */
async function initialize(sendRequest) {
  const { protocolVersion } = await sendRequest("initialize", { protocolVersion: 1, clientCapabilities: {} });
  expect(protocolVersion).toBe(1);
  return async (name, signal?) => {
    const { sessionId } = await sendRequest("session/new", { cwd: peers.cwd, mcpServers: [] });
    const params = { sessionId, prompt: [{ type: "text", text: name }] };
    return (await sendRequest("session/prompt", params, signal))._meta.text;
  };
}

function connectGeneratedClient(onRequest?, onUpdate = (_params) => {}) {
  const generatedClient = startGeneratedClient(peers.module, "official-acp-agent", {
    "session/request_permission": async (_params, { signal }) => createPermissionResult(await onRequest(signal)),
    "session/update": onUpdate,
  });
  return initialize((method, params, signal) => generatedClient.request(method, params, { signal }));
}

function connectOfficialClient(onRequest?, onUpdate = (_params) => {}) {
  const child = spawn(process.execPath, [getProgramPath("generated-acp-agent"), peers.bundleUrl]);
  const ended = Promise.all([text(child.stderr), once(child, "exit")]);
  onTestFinished(async () => {
    child.stdin.end();
    expect(await ended).toEqual(["", [0, null]]);
  });
  const { agent } = client({ name: "official" })
    .onRequest("session/request_permission", async ({ signal }) => createPermissionResult(await onRequest(signal)))
    .onNotification("session/update", ({ params }) => onUpdate(params))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  return initialize((method, params, cancellationSignal) => agent.request(method, params, { cancellationSignal }));
}

// The official SDK waits for the response to a cancelled request, so its code is what the generated peer sent.
describe.each([
  [
    "a generated client and the official agent",
    connectGeneratedClient,
    { name: "InterruptedError" },
    requestCancelledCode,
  ],
  [
    "the official client and a generated agent",
    connectOfficialClient,
    { code: requestCancelledCode },
    "InterruptedError",
  ],
])("%s", (_, connect, expectedClientError, expectedAgentError) => {
  testClientRequests(connect, expectedClientError);
  testServerRequests(connect, expectedAgentError);

  test("the client receives session updates", async () => {
    const received = Promise.withResolvers();
    const runCommand = await connect(undefined, received.resolve);
    await runCommand("echo");
    expect(await received.promise).toMatchObject({ update: { content: { type: "text", text: "echo 世界" } } });
  });
});
