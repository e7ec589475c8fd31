import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { checkTraffic, loadProtocol, verify } from "protocol-compiler";
import { afterAll, afterEach } from "vitest";
import { createClient, inProcess, serverMethods } from "../../../generated/typescript/index.js";
import { createAgentServer } from "../server/server.js";

const resolvePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const definition = resolvePath("../../../protocol/protocol.yaml");
const tempDirectory = mkdtempSync(join(tmpdir(), "agent-"));
const openPeers = [];

/** Each connection that this wraps is checked against the definition's promises after the test. */
export const traffic = checkTraffic(await loadProtocol(definition));

afterEach(async () => {
  for (const peer of openPeers.splice(0)) await peer.close();
  traffic.assert();
});
afterAll(() => rmSync(tempDirectory, { recursive: true, force: true }));

/** Creates an empty directory for a server's threads. */
export const createHome = () => mkdtempSync(join(tempDirectory, "home-"));

/** Starts a server in this process. `openTransport` returns the client's end of a new, unchecked connection. */
export function startServer({ home = createHome(), ...options } = {}) {
  const server = createAgentServer({ home, ...options });
  openPeers.push(server);
  const openTransport = () => {
    const [clientEnd, serverEnd] = inProcess();
    server.accept(serverEnd);
    return clientEnd;
  };
  return { ...server, home, openTransport };
}

/** Bundles server/main.ts into one file, which Node starts quickly, and returns its path. */
export async function bundleServer() {
  const outfile = join(tempDirectory, "server.mjs");
  const banner = {
    js: `import * as module from "node:module"; const require = module.createRequire(import.meta.url);`,
  };
  await build({
    entryPoints: [resolvePath("../server/main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    banner,
  });
  return outfile;
}

/** Connects a checked client and completes the handshake. `received` lists the server's messages. */
export async function connect(transport, { approve = () => ({ decision: "accept" }), cut = false } = {}) {
  const received = [];
  const createHandler = (method) => (params, context) => {
    received.push({ method, params });
    return method === "item/commandExecution/requestApproval" ? approve(params, context) : undefined;
  };
  const handlers = Object.fromEntries(serverMethods.map((method) => [method, createHandler(method)]));
  const client = createClient(traffic.wrap(transport, { cut }), { handlers });
  openPeers.push(client);
  await client.request("initialize", { clientName: "test" });
  await client.notify("initialized");
  return {
    client,
    received,
    getParams: (method) => received.filter((message) => message.method === method).map(({ params }) => params),
    startThread: async () => (await client.request("thread/start", {})).thread.id,
    /** Resolves to the turn once it has ended. */
    async runTurn(threadId, text) {
      const completed = client.until("turn/completed", { where: (params) => params.threadId === threadId });
      const [{ turn }] = await Promise.all([completed, client.request("turn/start", { threadId, text })]);
      return turn;
    },
  };
}

/** Returns the path of a thread's file. */
export const getHistoryPath = (home, threadId) => join(home, "threads", `${threadId}.jsonl`);

/** Returns the content of a thread's file. */
export const readHistory = (home, threadId) => readFileSync(getHistoryPath(home, threadId), "utf8");

/** Returns the findings of `protocol verify --history` for these files. */
export const verifyHistory = async (...history) => (await verify({ file: definition, history })).findings;
