import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getCacheDirectory, runCli, readFiles, writeFiles } from "../support/cli.js";
import { expectCacheTransparency } from "./cache-property.js";
import { createGeneratedProject, indexPath, createProject, runForJson } from "./project.js";

test("a warm check starts no formatter", async () => {
  const cwd = await createGeneratedProject({ "spy.cjs": 'process.on("worker", () => process._rawDebug("thread"));' });
  const env = { NODE_OPTIONS: "--require ./spy.cjs" };
  expect((await runCli(["check", "--no-cache"], { cwd, env })).stderr).toContain("thread");
  expect(await runCli(["check"], { cwd, env })).toMatchObject({ status: 0, stderr: "" });
});

test("--no-cache writes no cache, and a cache that cannot be written is no error", async () => {
  const cwd = createProject({ "a-file": "" });
  await runForJson(cwd, "gen", "--no-cache");
  expect(existsSync(getCacheDirectory(cwd))).toBe(false);
  expect((await runCli(["check"], { cwd, env: { PROTOCOL_CACHE_DIR: "a-file/cache" } })).status).toBe(0);
});

test("the cache is in the nearest node_modules", async () => {
  const cwd = createProject({ "node_modules/.keep": "" });
  await runCli(["gen"], { cwd, env: { PROTOCOL_CACHE_DIR: undefined } });
  expect(readdirSync(join(cwd, "node_modules/.cache/protocol"))).not.toEqual([]);
});

test.each([
  ["truncated", (text) => text.slice(0, 200)],
  ["altered", (text) => text.replaceAll("typescript/index.ts", "typescript/other.ts")],
])("a cache that is %s is ignored", async (_name, corrupt) => {
  const cwd = await createGeneratedProject();
  for (const [name, text] of Object.entries(readFiles(getCacheDirectory(cwd))))
    writeFiles(getCacheDirectory(cwd), { [name]: corrupt(text) });
  expect(await runForJson(cwd, "check")).toEqual({ status: 0, findings: [] });
});

test("a new Prettier configuration invalidates the cached output", async () => {
  const cwd = await createGeneratedProject();
  writeFiles(cwd, { ".prettierrc": "singleQuote: true" });
  expect((await runForJson(cwd, "check")).findings).toContainEqual(
    expect.objectContaining({ code: "drift", file: indexPath }),
  );
  await runForJson(cwd, "gen");
  expect(readFileSync(join(cwd, indexPath), "utf8")).toContain("from './");
});

test("broken Prettier settings are named", async () => {
  const result = await runForJson(createProject({ ".prettierrc.json": "{" }), "gen");
  expect(result).toMatchObject({ status: 2, error: expect.stringContaining(".prettierrc.json") });
});

test("4 edits give the same output with and without the cache", () => expectCacheTransparency(4));
