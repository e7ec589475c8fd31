import { join } from "node:path";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { createValueGenerator } from "../importers/values.js";
import { runCli, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { runTypeChecker, runVitest } from "../support/project.js";
import { getAcpParts, getCodexParts, getMcpParts, getOpenRpcParts, readOriginal } from "./originals.js";

const mcp = (date) => ({ name: `mcp-${date}`, files: [`mcp/${date}/schema.json`], getParts: getMcpParts });
const codex = (name, ...files) => ({ name, files: files.map((file) => `codex/${file}.json`), getParts: getCodexParts });
const createUnconstrained = (...names) => Object.fromEntries(names.map((name) => [name, true]));

/** `missing` supplies what a file refers to and does not have. */
const published = [
  { name: "acp", files: ["acp/0.10.8/schema.json"], getParts: getAcpParts },
  ...["2025-03-26", "2025-06-18", "2025-11-25"].map(mcp),
  {
    name: "metamask",
    files: ["openrpc/metamask/openrpc.yaml"],
    getParts: getOpenRpcParts,
    missing: (file) => Object.assign(file.components.schemas, createUnconstrained("uint", "address", "bytes")),
  },
  {
    ...codex("codex-107", "0.107.0/schema"),
    missing: (file) =>
      Object.assign(
        file.definitions,
        createUnconstrained("AbsolutePathBuf", "MessagePhase", "ThreadId", "UserInput", "WebSearchAction"),
      ),
  },
  codex("codex-107-unions", "0.107.0/EventMsg", "0.107.0/ServerNotification"),
  codex("codex-123", "0.123.0/schema"),
  codex("codex-124", "0.124.0/schema"),
  codex("codex-154", "0.154.0/schema"),
  codex("codex-154-experimental", "0.154.0/schema.experimental"),
];

const cwd = createTempDirectory({ "package.json": '{ "type": "module" }', "vitest.config.js": "export default {};" });
const importGenerated = (name) => import(join(cwd, name, "generated/typescript/index.ts"));

async function run(...args) {
  const { status, stdout, stderr } = await runCli(args, { cwd });
  if (status !== 0) throw new Error(`${args.join(" ")}\n${stdout}${stderr}`);
}

beforeAll(async () => {
  for (const { name, files, missing } of published) {
    const definition = `${name}/protocol/protocol.yaml`;
    const flags = missing ? ["--allow-dangling"] : [];
    await run("import", ...files.map((file) => getCorpusPath(file)), "-o", definition, ...flags);
    await run("gen", "-f", definition);
  }
});

test("all that is generated compiles", () => expect(runTypeChecker(cwd)).toBe(""));

test("all the generated tests pass", () => {
  const { status, report } = runVitest(cwd);
  const files = report.testResults;
  const getResults = (name) =>
    files.filter((file) => file.name.includes(`/${name}/generated/`)).flatMap((file) => file.assertionResults);
  for (const { name } of published) {
    expect(getResults(name).filter((result) => result.status !== "passed")).toEqual([]);
    expect(getResults(name).length, name).toBeGreaterThanOrEqual(17);
  }
  expect(files.filter((file) => file.status !== "passed")).toEqual([]);
  expect(status).toBe(0);
}, 300_000);

describe.each(published)("$name", ({ name, files, getParts, missing }) => {
  test.each(files)("messages are validated as plain Ajv validates them with %s", async (path) => {
    const decoders = await importGenerated(name);
    const file = readOriginal(path);
    missing?.(file);
    const parts = getParts(file);
    const options = { strict: false, validateFormats: false, inlineRefs: false, code: { optimize: false } };
    const ajv = new (file.$schema?.includes("2020-12") ? Ajv2020 : Ajv)(options);
    ajv.addSchema({ ...file, parts: parts.map(({ schema }) => schema) }, "file");
    const generateValues = createValueGenerator(file, 7);

    const results = parts.flatMap(({ decoder, method, schema }, index) => {
      const isValid = ajv.getSchema(`file#/parts/${index}`);
      const decode = decoder.endsWith("Result") ? (value) => decoders[decoder](method, value) : decoders[decoder];
      return generateValues(schema, 30).map((value) => ({
        method,
        value,
        expected: isValid(value),
        actual: decode(value).kind,
      }));
    });
    expect(results.filter(({ expected, actual }) => expected !== (actual === "ok")).slice(0, 5)).toEqual([]);
    const getMethods = (kind) => new Set(results.filter(({ actual }) => actual === kind).map(({ method }) => method));
    const methods = new Set(parts.map(({ method }) => method));
    expect(methods.size).toBeGreaterThanOrEqual(17);
    expect([getMethods("ok"), getMethods("invalid")]).toEqual([methods, methods]);
  });
});

test("ACP's session/prompt with malformed params is invalid, though the file's own root accepts it", async () => {
  const { decodeClientRequest } = await importGenerated("acp");
  const prompt = (params) => ({ jsonrpc: "2.0", id: 1, method: "session/prompt", params });
  const invalidRequest = prompt({ sessionId: 7, prompt: "no" });
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  expect(ajv.validate(readOriginal("acp/0.10.8/schema.json"), invalidRequest)).toBe(true);
  expect(decodeClientRequest(invalidRequest).kind).toBe("invalid");
  expect(decodeClientRequest(prompt({ sessionId: "s", prompt: [{ type: "text", text: "Hi" }] })).kind).toBe("ok");
});

test("diff reads two versions of MCP as they are published", async () => {
  const versions = ["2025-03-26", "2025-06-18"].map((date) => getCorpusPath("mcp", date, "schema.json"));
  const { status, stdout } = await runCli(["diff", ...versions, "--format", "json"], { cwd: createTempDirectory() });
  const { changes } = JSON.parse(stdout);
  expect(changes).toContainEqual(expect.objectContaining({ messages: ["elicitation/create"] }));
  const link = changes.find(({ witness }) => JSON.stringify(witness?.value)?.includes('"resource_link"'));
  expect(link).toMatchObject({ breaks: ["old-client"], witness: { part: "result", validIn: "new" } });
  expect(status).toBe(1);
});
