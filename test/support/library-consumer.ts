import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, root } from "./cli.js";
import { createDocument } from "./definition.js";

/** Returns a definition with one notification, which has `params`. */
export const createDefinition = (params = "{ id: string }") =>
  createDocument(`
    generate: { targets: [schema] }
    serverNotifications:
      started: { params: ${params} }
  `).text;

/** Creates a project that has the package installed. */
export function createConsumer(files) {
  const directory = createTempDirectory({
    "package.json": '{ "type": "module" }',
    "protocol/protocol.yaml": createDefinition(),
    ...files,
  });
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(root, join(directory, "node_modules/protocol-compiler"), "junction");
  return directory;
}

/** Runs Node in `cwd` until it exits. */
export const runNode = (cwd, ...args) =>
  spawnSync(process.execPath, args, { cwd, encoding: "utf8", timeout: 60_000, env: { ...process.env, NO_COLOR: "1" } });
