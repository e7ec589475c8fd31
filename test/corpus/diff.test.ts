import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { diffPrograms } from "../../src/compatibility/diff.js";
import { loadVersion } from "../../src/compatibility/version.js";
import { getMessages, getPartTypes } from "../../src/ir/program.js";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { createOracle } from "../compatibility/soundness-oracle.js";
import { expectSound, getRejectingPairings, runTrials } from "../compatibility/soundness-trial.js";
import { runCli, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";

const getSchemaPath = (release) => getCorpusPath("codex", release, "schema.json");
const loadRelease = async (release) => (await loadVersion(getSchemaPath(release), () => "")).program;

async function diffReleases(oldRelease, newRelease) {
  const args = ["diff", getSchemaPath(oldRelease), getSchemaPath(newRelease), "--format", "json"];
  const { status, stdout } = await runCli(args, { cwd: createTempDirectory() });
  const versions = { old: await loadRelease(oldRelease), new: await loadRelease(newRelease) };
  return { status, changes: JSON.parse(stdout).changes, versions };
}

/** Returns the versions in which plain Ajv accepts a witness. */
const findAcceptingSides = (versions, { message, part, value }) =>
  Object.keys(versions).filter((side) => {
    const { input, output } = getMessages(versions[side]).find(({ name }) => name === message)!;
    const rootSchema = (part === "result" ? output : input)?.schema ?? true;
    const graph = new TypeGraph(new Map([...versions[side].graph.schemas, ["Root", rootSchema]]));
    return createOracle(graph, "reader")(value);
  });

describe("Codex 0.123.0 to 0.124.0", () => {
  let result;
  beforeAll(async () => void (result = await diffReleases("0.123.0", "0.124.0")));

  test("fails", () => expect(result.status).toBe(1));

  test.each(["guardianWarning", "model/verification"])("%s is an addition that breaks nothing", (name) => {
    const changes = result.changes.filter(({ messages }) => messages.includes(name));
    expect(changes).toMatchObject([{ code: expect.stringContaining("added"), breaks: [] }]);
  });

  test.each(["SkillSummary.path", "PluginDetail.marketplacePath"])("%s breaks old clients", (path) => {
    const changes = result.changes.filter((change) => change.path === path);
    expect(changes).not.toEqual([]);
    for (const { breaks, witness } of changes) {
      expect(breaks).toEqual(["old-client"]);
      expect(witness).toMatchObject({ message: "plugin/read", part: "result", validIn: "new" });
      expect(findAcceptingSides(result.versions, witness)).toEqual(["new"]);
    }
  });
});

test("from Codex 0.124.0 to 0.154.0, every rejected value has a valid witness", async () => {
  const versions = { old: await loadRelease("0.124.0"), new: await loadRelease("0.154.0") };
  const rejections = diffPrograms(versions.old, versions.new).filter(
    (change) => getRejectingPairings(change).length > 0 && !/^(message|request)-/.test(change.code),
  );
  expect(rejections.length).toBeGreaterThan(10);
  expect(rejections.filter(({ witness }) => !witness)).toEqual([]);
  for (const { path, witness } of rejections)
    expect(findAcceptingSides(versions, witness), path).toEqual([witness.validIn]);
});

test("Codex 0.154.0 renames an optional field and ignores a parameter of 0.124.0", async () => {
  const { changes } = await diffReleases("0.124.0", "0.154.0");
  const findChange = (path) => changes.find((change) => change.path === path);
  expect(findChange("ThreadRealtimeStartedNotification.sessionId").explanation).toContain("realtimeSessionId");
  expect(findChange("TurnStartParams.permissionProfile").breaks).toEqual(["old-client"]);
});

test("DAP, which has no messages, is compared by its types", async () => {
  const original = getCorpusPath("dap", "1.65.0", "schema.json");
  const schema = JSON.parse(readFileSync(original, "utf8"));
  schema.definitions.Thread.properties.id.type = "string";
  const directory = createTempDirectory();
  writeFileSync(join(directory, "edited.json"), JSON.stringify(schema));
  const run = await runCli(["diff", original, "edited.json", "--format", "json"], { cwd: directory });
  expect(run.status).toBe(1);
  expect(JSON.parse(run.stdout).changes).toMatchObject([{ path: "Thread.id", breaks: ["old-client", "old-server"] }]);
});

test.each(["0.123.0", "0.124.0", "0.154.0"])("Codex %s does not differ from itself", async (release) => {
  expect(diffPrograms(await loadRelease(release), await loadRelease(release))).toEqual([]);
});

test("every verdict on 1,000 edits to Codex 0.154.0 is correct", async () => {
  const codex = await loadRelease("0.154.0");
  const { graph } = codex;
  const partTypes = getMessages(codex).flatMap(getPartTypes);
  // Each trial edits one message part or a type that it reaches.
  const createTypes = ({ pick }) => {
    const root = pick(partTypes);
    const reachableTypes = [...graph.getReachableNames([root])].map((name) => [name, graph.getSchema(name)]);
    return JSON.parse(JSON.stringify({ ...Object.fromEntries(reachableTypes), Root: root.schema }));
  };
  expectSound(runTrials(3, 1000, createTypes), 0.05);
}, 120_000);
