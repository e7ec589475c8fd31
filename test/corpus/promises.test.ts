import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { runCli, createTempDirectory, writeFiles } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";

const getCodexPath = (...parts) => getCorpusPath("codex/0.154.0", ...parts);
const readText = (path) => readFileSync(path, "utf8");

/** Imports Codex, changes the definition, and returns a function that verifies against it. */
async function importCodex(change, flags = []) {
  const cwd = createTempDirectory();
  expect((await runCli(["import", getCodexPath("schema.json"), ...flags, "-o", "p.yaml"], { cwd })).status).toBe(0);
  const definition = load(readText(join(cwd, "p.yaml")));
  writeFiles(cwd, { "p.yaml": dump({ ...definition, ...change(definition) }) });
  async function verify(...args) {
    const { status, stdout, stderr } = await runCli(["verify", "-f", "p.yaml", ...args, "--format", "json"], { cwd });
    expect(status, stdout + stderr).not.toBe(2);
    return JSON.parse(stdout).findings.map((finding) => ({ ...finding, file: basename(finding.file) }));
  }
  return { cwd, verify };
}

test("the traces violate exactly the expected promises", async () => {
  const expected = JSON.parse(readText(getCodexPath("expected-findings.json")));
  const { verify } = await importCodex(() => load(readText(getCorpusPath("codex/promises.yaml"))));
  const findings = await verify(...Object.keys(expected).map((name) => getCodexPath("traces", name)));

  const isFormatFinding = ({ code }) => code === "schema" || code === "unknown-method";
  const actualLocations = findings
    .filter((finding) => !isFormatFinding(finding))
    .map(({ file, code, line }) => `${file} ${code}:${line}`);
  const expectedLocations = Object.entries(expected).flatMap(([file, locations]) =>
    locations.map((location) => `${file} ${location}`),
  );
  expect(expectedLocations).toHaveLength(14);
  expect(actualLocations.toSorted()).toEqual(expectedLocations.toSorted());

  const getSender = ({ file, line }) => JSON.parse(readText(getCodexPath("traces", file)).split("\n")[line - 1]).from;
  expect(new Set(findings.filter(({ code }) => code === "schema").map(getSender))).toEqual(new Set(["client"]));
});

test("experimental fields reach clients that did not opt in", async () => {
  const optIn = { request: "initialize", path: "params.capabilities.experimentalApi" };
  const flags = ["--experimental", getCodexPath("schema.experimental.json")];
  const { verify } = await importCodex(({ wire }) => ({ wire: { ...wire, optIn } }), flags);
  const traces = ["01-plain", "02-approval-accepted", "10b-experimental-on"].map((name) =>
    getCodexPath("traces", `${name}.jsonl`),
  );
  const optInFindings = (await verify(...traces))
    .filter(({ code }) => code === "opt-in")
    .map(({ file, line, message }) => `${file}:${line} ${message}`);
  expect(optInFindings).toContainEqual(expect.stringMatching(/^01-plain.jsonl:7 .*thread.environments/));
  expect(optInFindings).toContainEqual(expect.stringMatching(/^02-approval-accepted.jsonl:22 .*availableDecisions/));
  expect(optInFindings.filter((finding) => finding.startsWith("10b"))).toEqual([]);
});

test("the guardian warning is not stored", async () => {
  const { cwd, verify } = await importCodex(() => ({
    history: { where: { type: "event_msg" }, event: "payload" },
    events: {
      task_started: { payload: { turn_id: "string" }, persistence: "durable", projection: "none" },
      guardian_warning: { payload: { message: "string" }, persistence: "transient", projection: "none" },
    },
  }));
  const rollout = getCodexPath("traces/11-guardian-breaker.rollout.jsonl");
  const getErrors = async (history) =>
    (await verify(getCodexPath("traces/11-guardian-breaker-1.jsonl"), "--history", history)).filter(
      ({ severity }) => severity === "error",
    );
  expect(await getErrors(rollout)).toEqual([]);

  const warning = JSON.stringify({ type: "event_msg", payload: { type: "guardian_warning", message: "Too many." } });
  writeFiles(cwd, { "stored.jsonl": readText(rollout).split("\n").toSpliced(4, 0, warning).join("\n") });
  expect(await getErrors("stored.jsonl")).toMatchObject([{ code: "history", file: "stored.jsonl", line: 5 }]);
});
