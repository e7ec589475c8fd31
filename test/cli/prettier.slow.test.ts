import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as prettier from "prettier";
import { expect, test } from "vitest";
import { readFiles, runCli, writeFiles } from "../support/cli.js";
import { createGeneratedProject, indexPath } from "./project.js";

test.each([
  ["a new file", {}, { "generated/.prettierrc": "singleQuote: true" }],
  [
    "an override",
    { ".prettierrc": "{}" },
    { ".prettierrc": "overrides: [{ files: '*.ts', options: { singleQuote: true } }]" },
  ],
  ["a missing plugin", {}, { ".prettierrc": "{ singleQuote: true, plugins: [absent], requirePragma: true }" }],
  [
    "what a script imports",
    { "prettier.config.cjs": 'module.exports = require("./s.json")', "s.json": "{}" },
    { "s.json": '{"singleQuote":true}' },
  ],
  [
    "a shared file",
    { "package.json": '{"prettier":"./s.json"}', "s.json": "{}" },
    { "s.json": '{"singleQuote":true}' },
  ],
])("Prettier settings are followed through %s", async (_name, before, change) => {
  const cwd = await createGeneratedProject(before);
  writeFiles(cwd, change);
  // Node caches a configuration script for the life of a process, so these commands run in new ones.
  expect((await runCli(["check"], { cwd })).stdout).toMatch(/error .*\[drift\]/);
  await runCli(["gen"], { cwd });
  expect(readFileSync(join(cwd, indexPath), "utf8")).toContain("from './");
});

test.each(["tabWidth: 2", "{ semi: false, singleQuote: true, useTabs: true, printWidth: 50, endOfLine: crlf }"])(
  "with %s, Prettier changes no generated TypeScript file",
  async (settings) => {
    const directory = join(await createGeneratedProject({ ".prettierrc": settings }), "generated/typescript");
    const files = Object.entries(readFiles(directory)).filter(([path]) => path.endsWith(".ts"));
    expect(files.map(([path]) => path)).toContain("types/index.ts");
    for (const [path, text] of files) {
      const filepath = join(directory, path);
      const options = { ...(await prettier.resolveConfig(filepath, { editorconfig: true })), filepath };
      expect(await prettier.format(text, options), path).toBe(text);
      if (!path.startsWith("runtime/")) expect(text.includes("\r\n"), path).toBe(settings.includes("crlf"));
    }
  },
);
