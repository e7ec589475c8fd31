import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { runCli, createTempDirectory } from "../support/cli.js";

export const getProgramPath = (name: string): string => join(import.meta.dirname, "programs", `${name}.js`);

/** Imports a published schema, runs `gen`, and bundles the output so that a child process can load it. */
export async function generatePeers(schemaPath: string) {
  const cwd = createTempDirectory();
  for (const args of [["import", schemaPath], ["gen"]]) {
    const { status, stdout, stderr } = await runCli(args, { cwd });
    if (status !== 0) throw new Error(`protocol ${args[0]} exited with status ${status}:\n${stdout}${stderr}`);
  }
  const outfile = join(cwd, "peers.mjs");
  const stdin = {
    contents: 'export * from "./index.ts"; export * from "./node.ts";',
    resolveDir: join(cwd, "generated/typescript"),
  };
  buildSync({ stdin, outfile, bundle: true, format: "esm", platform: "node" });
  const bundleUrl = pathToFileURL(outfile).href;
  return { cwd, bundleUrl, module: await import(bundleUrl) };
}

/** Starts a generated client on a program. The test fails if the client reports an error or cannot close cleanly. */
export function startGeneratedClient({ createClient, serverMethods, spawnTransport }, programName: string, handlers) {
  const errors = [];
  const client = createClient(spawnTransport(process.execPath, [getProgramPath(programName)]), {
    handlers,
    ignore: serverMethods.filter((method) => !(method in handlers)),
    onError: (error) => errors.push(error),
    onUnknown: (message) => errors.push(message),
  });
  onTestFinished(async () => {
    await client.close({ timeoutMs: 60_000 });
    expect([errors, await client.closed]).toEqual([[], undefined]);
  });
  return client;
}

/** Connects a client, and returns a function that runs a command of programs/commands.js on the server. */
type Connect = (onRequest?: (signal: AbortSignal) => Promise<string>) => Promise<RunCommand>;
type RunCommand = (name: string, signal?: AbortSignal) => Promise<string>;

/** Declares the tests of a client's requests. A cancelled one rejects with an error that matches `expectedError`. */
export function testClientRequests(connect: Connect, expectedError: object): void {
  test("the client's request gets its result", async () => {
    const runCommand = await connect();
    expect(await runCommand("echo")).toBe("echo 世界");
  });

  test("the client cancels its request, and the server's handler aborts", async () => {
    const runCommand = await connect();
    const controller = new AbortController();
    const outcome = runCommand("wait", controller.signal).catch((error) => error);
    await runCommand("waitForStart");
    controller.abort();
    expect(await runCommand("waitForAbort")).toBe("aborted");
    expect(await outcome).toMatchObject(expectedError);
    expect(await runCommand("echo")).toBe("echo 世界");
  });
}

/** Declares the tests of a server's requests. A cancelled one rejects with the code or name `expectedError`. */
export function testServerRequests(connect: Connect, expectedError: string | number): void {
  test("the server's request gets its result", async () => {
    const runCommand = await connect(async () => "client text");
    expect(await runCommand("request")).toBe("client text");
  });

  test("the server cancels its request, and the client's handler aborts", async () => {
    const received = Promise.withResolvers<AbortSignal>();
    const runCommand = await connect((signal) => {
      received.resolve(signal);
      return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    });
    const outcome = runCommand("request");
    const signal = await received.promise;
    expect(signal.aborted).toBe(false);
    await runCommand("cancelRequest");
    expect(await outcome).toBe(`rejected: ${expectedError}`);
    await expect.poll(() => signal.aborted).toBe(true);
    expect(await runCommand("echo")).toBe("echo 世界");
  });
}
