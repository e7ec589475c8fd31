import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { launcher, runCli, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import {
  generatePeers,
  getProgramPath,
  startGeneratedClient,
  testClientRequests,
  testServerRequests,
} from "./support.js";

const statefulVersion = "2025-11-25";
const statelessVersion = "2026-07-28";
const peersByVersion = {
  [statefulVersion]: await generatePeers(getCorpusPath("mcp", statefulVersion, "schema.json")),
  [statelessVersion]: await generatePeers(getCorpusPath("mcp", statelessVersion, "schema.json")),
};
const clientInfo = { name: "test", version: "1" };
const createRootsResult = (name) => ({ roots: [{ uri: "file:///project", name }] });
const getText = ({ content }) => content[0].text;
const officialCancellationCode = "REQUEST_TIMEOUT";

/** `wrapper` is a command to put before the server's. */
async function startOfficialClient(version, { onRequest = undefined, wrapper = [] } = {}) {
  const client = new Client(clientInfo, { capabilities: { roots: {} }, versionNegotiation: { mode: "auto" } });
  const errors = [];
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- The SDK has only this property.
  client.onerror = (error) => errors.push(error);
  client.setRequestHandler("roots/list", async (_request, { mcpReq }) =>
    createRootsResult(await onRequest(mcpReq.signal)),
  );
  const { bundleUrl, cwd } = peersByVersion[version];
  const [command, ...args] = [...wrapper, process.execPath, getProgramPath("generated-mcp-server"), bundleUrl, version];
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  await client.connect(new StdioClientTransport({ command, args, cwd }));
  expect(client.getNegotiatedProtocolVersion()).toBe(version);
  return { client, runCommand: async (name, signal?) => getText(await client.callTool({ name }, { signal })) };
}

describe(`${statefulVersion}: a generated client and the official server`, () => {
  async function connect(onRequest?) {
    const client = startGeneratedClient(peersByVersion[statefulVersion].module, "official-mcp-server", {
      "roots/list": async (_params, { signal }) => createRootsResult(await onRequest(signal)),
    });
    await client.request("initialize", { protocolVersion: statefulVersion, capabilities: { roots: {} }, clientInfo });
    await client.notify("notifications/initialized", {});
    return async (name, signal?) => getText(await client.request("tools/call", { name }, { signal }));
  }
  testClientRequests(connect, { name: "InterruptedError" });
  testServerRequests(connect, officialCancellationCode);
});

describe(`${statefulVersion}: the official client and a generated server`, () => {
  const connect = async (onRequest?) => (await startOfficialClient(statefulVersion, { onRequest })).runCommand;
  testClientRequests(connect, { code: officialCancellationCode });
  testServerRequests(connect, "InterruptedError");
});

describe(`${statelessVersion}: a generated client and the official server`, () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": statelessVersion,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": clientInfo,
  };
  async function startClient() {
    const client = startGeneratedClient(peersByVersion[statelessVersion].module, "official-mcp-server", {});
    expect((await client.request("server/discover", { _meta })).supportedVersions).toContain(statelessVersion);
    const runCommand = async (name, signal?) =>
      getText(await client.request("tools/call", { _meta, name }, { signal }));
    return { client, runCommand };
  }
  testClientRequests(async () => (await startClient()).runCommand, { name: "InterruptedError" });

  test("the server ends a subscription when it shuts down", async () => {
    const { client, runCommand } = await startClient();
    const acknowledged = client.until("notifications/subscriptions/acknowledged");
    const subscription = client.request("subscriptions/listen", { _meta, notifications: { toolsListChanged: true } });
    expect((await acknowledged).notifications).toEqual({ toolsListChanged: true });
    // The server closes before it can respond.
    runCommand("shutDown").catch(() => {});
    expect(await subscription).toMatchObject({ resultType: "complete" });
  });
});

describe(`${statelessVersion}: the official client and a generated server`, () => {
  const connect = async () => (await startOfficialClient(statelessVersion)).runCommand;
  testClientRequests(connect, { code: officialCancellationCode });

  test("the client cancels a subscription, and the server's handler aborts", async () => {
    const { client, runCommand } = await startOfficialClient(statelessVersion);
    const subscription = await client.listen({ toolsListChanged: true });
    await subscription.close();
    expect(await runCommand("waitForAbort")).toBe("aborted");
  });

  test("the server cancels a subscription, and both sides end it", async () => {
    const { client, runCommand } = await startOfficialClient(statelessVersion);
    const subscription = await client.listen({ toolsListChanged: true });
    await runCommand("cancelSubscription");
    expect(await subscription.closed).toBe("remote");
    expect(await runCommand("waitForAbort")).toBe("aborted");
  });
});

describe("the official client through record", () => {
  /** Records one tool call, and returns the client's methods in each trace. */
  async function recordToolCall(version, directory, ...options) {
    const wrapper = [process.execPath, launcher, "record", "-o", join(directory, "trace.jsonl"), ...options, "--"];
    const { client, runCommand } = await startOfficialClient(version, { wrapper });
    expect(await runCommand("echo")).toBe("echo 世界");
    await client.close();
    const readMethods = (name) =>
      readFileSync(join(directory, name), "utf8")
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).message.method ?? []);
    return Object.fromEntries(readdirSync(directory).map((name) => [name, readMethods(name)]));
  }

  test.each([
    [statefulVersion, ["initialize", "notifications/initialized", "tools/call"]],
    [statelessVersion, ["tools/call"]],
  ])("%s: the version probe and the connection get a trace each", async (version, expectedMethods) => {
    const directory = createTempDirectory();
    expect(await recordToolCall(version, directory)).toEqual({
      "trace.jsonl": ["server/discover"],
      "trace.2.jsonl": expectedMethods,
    });
    const result = await runCli(["verify", join(directory, "trace.2.jsonl"), "--format", "json"], {
      cwd: peersByVersion[version].cwd,
    });
    expect([result.status, JSON.parse(result.stdout).findings]).toEqual([0, []]);
  });

  test("with --force, the connection replaces the version probe", async () => {
    expect(await recordToolCall(statelessVersion, createTempDirectory(), "--force")).toEqual({
      "trace.jsonl": ["tools/call"],
    });
  });
});
