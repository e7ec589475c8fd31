import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withMarker } from "../../src/output/marker.js";
import { readFiles, writeFiles } from "../support/cli.js";
import {
  getCodes,
  definition,
  definitionPath,
  createGeneratedProject,
  indexPath,
  createProject,
  runForJson,
} from "./project.js";

test("check names each changed, missing and orphaned file, writes nothing, and gen repairs them", async () => {
  const cwd = await createGeneratedProject();
  const clean = readFiles(cwd);
  const [schema, orphan] = ["generated/schema/protocol.schema.json", "generated/typescript/old/gone.ts"];
  writeFiles(cwd, {
    [indexPath]: `${clean[indexPath]}// edited\n`,
    [orphan]: withMarker("typescript/old/gone.ts", ""),
  });
  rmSync(join(cwd, schema));
  const before = readFiles(cwd);

  const drift = (file, kind, lines) => ({
    code: "drift",
    file,
    message: expect.stringContaining(kind),
    detail: expect.stringContaining(lines),
    fix: "Run protocol gen",
  });
  expect(await runForJson(cwd, "check")).toMatchObject({
    status: 1,
    findings: [
      drift(indexPath, "changed", "- // edited"),
      drift(schema, "missing", "+ {"),
      drift(orphan, "orphaned", "- //"),
    ],
  });
  expect(readFiles(cwd)).toEqual(before);
  await runForJson(cwd, "gen");
  expect(readFiles(cwd)).toEqual(clean);
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte-order mark", (text) => `\uFEFF${text}`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("%s is not drift", async (_name, save) => {
  const cwd = await createGeneratedProject();
  for (const [path, text] of Object.entries(readFiles(cwd))) writeFiles(cwd, { [path]: save(text) });
  expect(await runForJson(cwd, "check")).toEqual({ status: 0, findings: [] });
  expect(await runForJson(cwd, "check", "--no-cache")).toEqual({ status: 0, findings: [] });
});

test("gen warns of todo, and check fails on it", async () => {
  const cwd = createProject({ [definitionPath]: definition.replace("transient", "todo") });
  const [gen, check] = [await runForJson(cwd, "gen"), await runForJson(cwd, "check")];
  expect([gen.status, getCodes(gen)]).toEqual([0, ["warning todo"]]);
  expect([check.status, getCodes(check)]).toEqual([1, ["error todo"]]);
});
