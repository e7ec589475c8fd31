import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { globSync } from "tinyglobby";
import { beforeAll, describe, expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { formatPointer } from "../../src/json-schema/json.js";
import { getMessageType, messageGroups } from "../../src/ir/program.js";
import { SourceDocument } from "../../src/source/document.js";
import { importProgram, isValidAs } from "../importers/support.js";
import { createValueGenerator } from "../importers/values.js";
import { runCli, root, createTempDirectory, writeFiles } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { runVitest } from "../support/project.js";

const createDocument = (path) => new SourceDocument(path, readFileSync(getCorpusPath("codex", path), "utf8"));

describe("Codex 0.154.0", () => {
  const cwd = createTempDirectory({ "package.json": '{ "type": "module" }', "vitest.config.js": "export default {};" });
  const succeeded = { status: 0 };
  const tool = (path, ...args) =>
    spawnSync(process.execPath, [join(root, "node_modules", path), ...args], { cwd, encoding: "utf8" });

  beforeAll(async () => {
    for (const args of [["import", getCorpusPath("codex/0.154.0/schema.json")], ["gen"]]) {
      const { status, stdout, stderr } = await runCli(args, { cwd });
      if (status !== 0) throw new Error(stdout + stderr);
    }
  });

  test("passes check", async () => {
    const { status, stdout } = await runCli(["check", "--format", "json"], { cwd });
    expect({ status, findings: JSON.parse(stdout).findings }).toEqual({ ...succeeded, findings: [] });
  });

  test.each([
    ["nodenext", "nodenext"],
    ["bundler", "esnext"],
  ])("compiles with %s resolution", (moduleResolution, module) => {
    const strictness = { strict: true, exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true };
    const compilerOptions = { ...strictness, module, moduleResolution, target: "es2022", types: [], noEmit: true };
    writeFiles(cwd, { "tsconfig.json": JSON.stringify({ compilerOptions, include: ["generated/typescript"] }) });
    const { status, stdout } = tool("typescript/bin/tsc", "-p", ".");
    expect({ status, stdout }).toEqual({ ...succeeded, stdout: "" });
  });

  test("passes its generated tests", () => {
    const { status, report } = runVitest(cwd, []);
    expect(report.testResults.filter((file) => file.status !== "passed")).toEqual([]);
    expect(report.numPassedTests).toBeGreaterThan(191);
    expect(status).toBe(0);
  });

  test("decodes every server notification in its traces", async () => {
    const { decodeServerNotification } = await import(join(cwd, "generated/typescript/index.ts"));
    const traces = globSync("*.jsonl", {
      cwd: getCorpusPath("codex/0.154.0/traces"),
      ignore: "*.rollout.*",
      absolute: true,
    });
    const notifications = traces
      .flatMap((file) => readFileSync(file, "utf8").trim().split("\n"))
      .map((line) => JSON.parse(line))
      .filter(({ from, message }) => from === "server" && "method" in message && !("id" in message));
    const decoded = notifications.map(({ message }) => decodeServerNotification(message));
    expect(decoded.filter(({ kind }) => kind !== "ok")).toEqual([]);
    expect(decoded).toHaveLength(556);
  });
});

test("the results that 0.154.0 does not name after their params are guessed right", () => {
  const { definition, findings } = importSchemas([createDocument("0.154.0/schema.json")]);
  const results = Object.entries(definition.clientRequests).map(([method, { result }]) => [method, result]);
  expect(Object.fromEntries(results)).toMatchObject({
    "config/mcpServer/reload": "McpServerRefreshResponse",
    "windowsSandbox/readiness": "WindowsSandboxReadinessResponse",
    "account/logout": "LogoutAccountResponse",
    "account/rateLimits/read": "GetAccountRateLimitsResponse",
    "account/usage/read": "GetAccountTokenUsageResponse",
    "account/workspaceMessages/read": "GetWorkspaceMessagesResponse",
    "externalAgentConfig/import/readHistories": "ExternalAgentConfigImportHistoriesReadResponse",
    "config/value/write": "ConfigWriteResponse",
    "config/batchWrite": "ConfigWriteResponse",
    "configRequirements/read": "ConfigRequirementsReadResponse",
  });
  expect(findings.map(({ code }) => code)).toEqual(Array(8).fill("import-guess"));
});

test("the 0.107.0 bundle is rejected for each of its dangling references", () => {
  const { definition, findings } = importSchemas([createDocument("0.107.0/schema.json")]);
  const errors = findings.filter(({ severity }) => severity === "error");
  expect(definition).toBeUndefined();
  expect(errors.map(({ code }) => code)).toEqual(Array(9).fill("dangling-reference"));
  expect(new Set(errors.map(({ message }) => message)).size).toBe(5);
});

test.each([
  ["0.154.0/schema.json"],
  ["0.154.0/schema.experimental.json"],
  ["0.123.0/schema.json"],
  ["0.124.0/schema.json"],
  ["0.107.0/EventMsg.json", "0.107.0/ServerNotification.json"],
])("%s: types and messages are validated as plain Ajv validates the original", (...paths) => {
  const documents = paths.map(createDocument);
  const program = importProgram(documents);
  const resultCounts = { true: 0, false: 0 };
  const disagreements = [];
  for (const { text } of documents) {
    const original = JSON.parse(text);
    const ajv = new Ajv({ strict: false, validateFormats: false, inlineRefs: false }).addSchema(original, "original");
    const generateValues = createValueGenerator(original, 1);
    for (const [path, schema, importedType] of getSchemaPairs(original, program)) {
      const isValid = ajv.getSchema(`original#${formatPointer(path)}`);
      for (const value of generateValues(schema, 8)) {
        const expected = isValid(value);
        resultCounts[expected]++;
        if (isValidAs(importedType, value) !== expected) disagreements.push({ path, value, expected });
      }
    }
  }
  expect(disagreements.slice(0, 5)).toEqual([]);
  expect(Math.min(resultCounts.true, resultCounts.false)).toBeGreaterThan(2000);
});

/** Each type and message of the original: where it is, its schema there, and its schema after the import. */
function* getSchemaPairs(original, program) {
  const { graph, messages } = program;
  const { v2 = {}, ...outer } = original.definitions;
  const declarations = [
    ...(original.oneOf ? [[original.title, original, []]] : []),
    ...Object.entries(outer).map(([name, schema]) => [name, schema, ["definitions", name]]),
    ...Object.entries(v2).map(([name, schema]) => [name, schema, ["definitions", "v2", name]]),
  ];
  for (const [name, schema, path] of declarations.filter(([title]) => !title.startsWith("JSONRPC"))) {
    const [key, union] = Object.entries(messageGroups).find(([, { typeName }]) => typeName === name) ?? [];
    const qualified = path.includes("v2") ? [] : [`${original.title === "EventMsg" ? "Core" : "Base"}${name}`];
    if (!union)
      yield [path, schema, graph.getDeclaration([...qualified, name].find((known) => graph.schemas.has(known)))];
    for (const [index, member] of union ? schema.oneOf.entries() : []) {
      yield [
        [...path, "oneOf", index],
        member,
        getMessageType(program, messages[key].get(member.properties[union.tag].enum[0])),
      ];
    }
  }
}
