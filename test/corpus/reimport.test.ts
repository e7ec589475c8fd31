import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import { importFiles } from "../../src/importers/import-files.js";
import { loadProtocol } from "../../src/load-protocol.js";
import { parseYaml } from "../../src/source/parse.js";
import { readFiles, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";

const codex = (version) => `codex/${version}/schema.json`;
const parseValue = (file) => parseYaml(readFileSync(file, "utf8"))["value"];

async function importInto(output, schema, options = {}) {
  const { findings } = await importFiles({ schemas: [getCorpusPath(schema)], output, allowDangling: true, ...options });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  return findings.filter(({ file }) => file === output);
}

async function importFresh(schema, options = {}) {
  const output = join(createTempDirectory(), "protocol.yaml");
  await importInto(output, schema, options);
  return output;
}

test.each([
  ["Codex", ["0.107.0", "0.123.0", "0.124.0", "0.154.0", "0.123.0"].map(codex)],
  ["MCP", ["2025-03-26", "2025-06-18", "2025-11-25"].map((date) => `mcp/${date}/schema.json`)],
])("an unedited %s definition ends up as a first import would, with --open too", async (_, [first, ...later]) => {
  for (const options of [{}, { open: true }]) {
    const output = await importFresh(first, options);
    for (const schema of later) {
      expect(await importInto(output, schema, options)).toEqual([]);
      const { events = {}, ...updated } = parseValue(output);
      expect([updated, events]).toEqual([parseValue(await importFresh(schema, options)), {}]);
    }
  }
});

test.each([codex("0.154.0"), "acp/0.10.8/schema.json", "mcp/2025-11-25/schema.json", "openrpc/metamask/openrpc.yaml"])(
  "%s, opened, is not changed by Prettier and by a second import",
  async (schema) => {
    const output = await importFresh(schema, { open: true });
    const files = readFiles(join(output, ".."));
    await loadProtocol(output);
    expect(await format(files["protocol.yaml"], { parser: "yaml" })).toBe(files["protocol.yaml"]);
    await importInto(output, schema, { open: true });
    expect(readFiles(join(output, ".."))).toEqual(files);
  },
);

test("edits to Codex 0.123.0 survive importing 0.124.0 and 0.154.0", async () => {
  const output = await importFresh(codex("0.123.0"));
  const edits = [
    ["\n  TurnStatus:", "\n  # Shown in the status bar.$&"],
    ["apiKey: string", "apiKey: { type: string, secret: true }"],
    ["result: LogoutAccountResponse", "result: Farewell # checked by hand"],
    ["\ntypes:\n", "$&  Farewell: { fields: { note?: string } }\n"],
    ["params: WarningNotification", "$&\n    tags: [notice]"],
  ];
  let text = edits.reduce((edited, [from, to]) => edited.replace(from, to), readFileSync(output, "utf8"));
  const own = `
tags: { notice: Shown beside the conversation. }
events:
  warning: { payload: { message: string }, persistence: transient, projection: warning }
promises:
  turns-end:
    says: A turn that starts ends.
    eventually: { after: { message: turn/started }, then: { message: turn/completed } }
`;
  text = await format(text + own, { parser: "yaml", singleQuote: true, tabWidth: 4 });
  writeFileSync(output, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const before = parseValue(output);

  for (const version of ["0.124.0", "0.154.0"]) expect(await importInto(output, codex(version))).toEqual([]);
  const expected = parseValue(await importFresh(codex("0.154.0")));
  expected.types.Farewell = { fields: { "note?": "string" } };
  expected.types.LoginAccountParams.variants.apiKey.apiKey = { type: "string", secret: true };
  expected.clientRequests["account/logout"].result = "Farewell";
  expected.serverNotifications.warning.tags = ["notice"];
  expect(parseValue(output)).toEqual({ ...before, ...expected });
  const saved = readFileSync(output, "utf8");
  expect(saved).toContain("    # Shown in the status bar.\r\n    TurnStatus:");
  expect(saved).toContain("result: Farewell # checked by hand\r\n");
  expect(saved).not.toMatch(/(?<!\r)\n/);
});

test("--only gives a whole definition, and a wider pattern adds to it", async () => {
  const output = await importFresh(codex("0.154.0"), { only: ["initialize"] });
  expect(Object.keys(parseValue(output).clientRequests)).toEqual(["initialize"]);
  expect(parseValue(output).types).not.toHaveProperty("Turn");
  await importInto(output, codex("0.154.0"), { only: ["initialize,turn/*"] });
  expect((await loadProtocol(output)).graph.schemas.has("ThreadItem")).toBe(true);
});
