import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll } from "vitest";
import { root } from "../support/cli.js";
import { commitAll, runGit } from "../support/git.js";

/** Outside the repository, so that none of its packages can be found. */
const outside = mkdtempSync(join(tmpdir(), "protocol package "));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

const ownPath = process.env.PATH.split(delimiter).filter((directory) => !directory.includes("node_modules"));
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_|vitest|protocol_|node_(env|path)$)/i.test(name),
);

/** Runs the command `line` as the user's shell would. */
export function runShell(cwd: string, line: string, env = {}) {
  const PATH = [join(cwd, "node_modules/.bin"), ...ownPath].join(delimiter);
  const all = { ...Object.fromEntries(inherited), PATH, NO_COLOR: "1", npm_config_prefer_offline: "true", ...env };
  return spawnSync(line, { cwd, env: all, shell: true, encoding: "utf8", timeout: 500_000 });
}

/** Returns the stdout of the command `line`, which must succeed. */
export function getOutput(cwd: string, line: string, env = {}): string {
  const { status, stdout, stderr } = runShell(cwd, line, env);
  if (status !== 0) throw new Error(`${line} ended with status ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Copies the working tree as a clone would have it, with nothing built and nothing installed. */
export function copySource(name: string): string {
  const files = runGit(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((path) => path && existsSync(join(root, path)))) {
    cpSync(join(root, file), join(outside, name, file));
  }
  return join(outside, name);
}

/** Each function returns a package specifier for `npm install`. */
export const sources = {
  "npm pack"() {
    const source = copySource("packed");
    // Through a linked node_modules, npm would omit the dependencies of the bundled packages.
    getOutput(source, "npm ci --ignore-scripts");
    getOutput(source, "npm pack");
    return join(
      source,
      readdirSync(source).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL"() {
    const source = copySource("cloned");
    commitAll(source);
    return `git+${pathToFileURL(source)}`;
  },
};

/** Creates a project with a package.json and no dependency. */
export function createEmptyProject(): string {
  const cwd = join(mkdtempSync(join(outside, "user-")), "project");
  mkdirSync(cwd);
  getOutput(cwd, "npm init --yes");
  return cwd;
}

export function createProjectWith(source: string): string {
  const cwd = createEmptyProject();
  getOutput(cwd, `npm install --save-dev "${source}" typescript @types/node@${parseInt(process.versions.node)}`);
  return cwd;
}
