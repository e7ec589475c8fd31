import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { runCli, root, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { generatePackages } from "./python-tools.js";
import { loadRecordedNotifications } from "./support.js";

async function importDefinition(schema: string) {
  const cwd = createTempDirectory();
  const { status, stdout } = await runCli(["import", getCorpusPath(schema), "--allow-dangling"], { cwd });
  expect(status, stdout).toBe(0);
  return readFileSync(join(cwd, "protocol/protocol.yaml"), "utf8");
}

const packageNames = ["agent_server", "codex", "acp", "mcp", "metamask"];
let packages;
beforeAll(async () => {
  packages = await generatePackages({
    agent_server: readFileSync(join(root, "protocol/protocol.yaml"), "utf8"),
    codex: await importDefinition("codex/0.154.0/schema.json"),
    acp: await importDefinition("acp/0.10.8/schema.json"),
    mcp: await importDefinition("mcp/2025-11-25/schema.json"),
    metamask: await importDefinition("openrpc/metamask/openrpc.yaml"),
  });
});

test("real protocols pass ruff", () => expect(packages.runRuff()).toContain("All checks passed"));

test("real protocols pass mypy --strict", () => expect(packages.runMypy()).toContain("no issues found"));

test("real protocols pass their generated tests", () => {
  const passed = packages.runPytest();
  for (const name of packageNames)
    expect(passed.filter((id) => id.includes(`test_${name}.py`)).length).toBeGreaterThan(100);
});

test("every recorded notification round-trips unchanged", () => {
  const messages = loadRecordedNotifications();
  const decoder = { module: "codex", decoder: "decode_server_notification" };
  const encoded = packages.roundTrip(messages.map((message) => ({ ...decoder, json: JSON.stringify(message) })));
  expect(messages).toHaveLength(556);
  expect(encoded.map((json) => JSON.parse(json))).toEqual(messages);
});

test("a package installs with its type information, and can be imported", () => {
  const source = join(packages.directory, "projects/agent_server/generated/python");
  packages.runPython([
    "-m",
    "pip",
    "install",
    "--no-index",
    "--no-deps",
    "--no-build-isolation",
    "--target=site",
    source,
  ]);
  const script =
    "import agent_server as package; print(package.__file__, package.decode_event_msg({'type': 'later'}).kind)";
  const site = join(packages.directory, "site");
  expect(packages.runPython(["-c", script], "", { PYTHONPATH: site })).toBe(
    `${site}/agent_server/__init__.py unknown\n`,
  );
  expect(readFileSync(join(site, "agent_server/py.typed"), "utf8")).not.toContain("partial\n");
});

test("the example in the manual runs", () => {
  const [example] = /(?<=```python\n)[^`]+/.exec(readFileSync(join(root, "docs/reference/python.md"), "utf8"));
  const line = { jsonrpc: "2.0", method: "guardianWarning", params: { threadId: "t", message: "Stopped." } };
  expect(packages.runPython(["-c", `line = input()\n${example}`], JSON.stringify(line))).toBe(
    "ScopedRoute(kind='thread', id='t') t Stopped.\n",
  );
});
