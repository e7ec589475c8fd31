import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { findSiblings } from "../../src/impact/similarity.js";
import { findChangedVariants } from "../../src/impact/variants.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { createTempDirectory, writeFiles } from "../support/cli.js";
import { createDocument, compileProgram } from "../support/definition.js";
import { commitAll, runGit } from "../support/git.js";

const createDefinition = ({ added = "", consumers = "../src/**/*.ts" } = {}) =>
  createDocument(`
    generate: { targets: [typescript] }
    consumers: ["${consumers}"]
    tags: { notice: Shown aside. }
    serverNotifications:
      warning: { params: { message: string }, tags: [notice] }
      turn/started: { params: { turn: string } }
      turn/completed: { params: { turn: string } }
      ${added}
  `).text;
const guardian = "guardianWarning: { params: { message: string }, tags: [notice] }";

const createConsumer = (comment = "") => `import type { ServerNotification } from "../generated/typescript/index.js";
export const isStart = (message: ServerNotification) => message.method === "turn/started";
export function timeline(message: ServerNotification) {
  switch (message.method) {
    case "turn/started":
    case "turn/completed":
      console.log(message.params.turn);
  }
}
export function notices(message: ServerNotification) {
  ${comment}
  switch (message.method) {
    case "warning":
      console.log(message.params.message);
      break;
    default:
  }
}
`;

function createProjectWithNewVariant(comment) {
  const cwd = createTempDirectory({
    "protocol/protocol.yaml": createDefinition(),
    "src/show.ts": createConsumer(comment),
  });
  commitAll(cwd);
  writeFiles(cwd, { "protocol/protocol.yaml": createDefinition({ added: guardian }) });
  return cwd;
}

async function runJsonCommand(cwd, ...args) {
  const { status, stdout } = await runCliInProcess([...args, "--format", "json"], { cwd });
  return { status, ...JSON.parse(stdout) };
}
const formatSites = ({ variants }) => variants[0].sites.map(({ line, status }) => `${line} ${status}`);

describe("impact", () => {
  test("with no name, reports what is new since HEAD, before gen has run", async () => {
    const report = await runJsonCommand(createProjectWithNewVariant(), "impact");
    expect(report.variants.map(({ union, name }) => `${union} ${name}`)).toEqual([
      "ServerNotification guardianWarning",
    ]);
    expect(formatSites(report)).toEqual(["12 swallowed", "4 swallowed", "2 swallowed"]);
  });

  test("--like determines the ranking", async () => {
    const report = await runJsonCommand(
      createProjectWithNewVariant(),
      "impact",
      "guardian_warning",
      "--like",
      "turn/completed",
    );
    expect(formatSites(report)[0]).toBe("4 swallowed");
  });

  test("a site that names a removed variant breaks the build", async () => {
    const cwd = createProjectWithNewVariant();
    writeFiles(cwd, { "protocol/protocol.yaml": createDefinition().replace(/ {2}warning:.*\n/, "") });
    expect(formatSites(await runJsonCommand(cwd, "impact"))).toEqual(["12 breaks-build"]);
  });

  test.each([
    [["impact", "guardianWarnin"], {}, 'Did you mean "guardianWarning"?'],
    [["impact", "warning"], { consumers: "../lib/*.ts" }, "../lib/*.ts matches no source file"],
    [["impact", "x", "--union", "Missing", "--scan", "src"], {}, "no union named Missing"],
    [["impact", "--against", "nowhere"], {}, "nowhere is neither a file nor a revision"],
  ])("%j is rejected", async (args, options, expected) => {
    const cwd = createProjectWithNewVariant();
    writeFiles(cwd, { "protocol/protocol.yaml": createDefinition({ added: guardian, ...options }) });
    expect(await runJsonCommand(cwd, ...args)).toMatchObject({ status: 2, error: expect.stringContaining(expected) });
  });

  test("with no definition, two unions with the same name are reported separately and test files are listed separately", async () => {
    const code = (members) => `type Update = ${members.map((name) => `{ kind: "${name}" }`).join(" | ")};
      export function show(update: Update) { switch (update.kind) { case "${members[0]}": return 1; default: return 0; } }`;
    const cwd = createTempDirectory({
      "a.ts": code(["plan", "text"]),
      "b.ts": code(["open", "close"]),
      "tests/c.ts": code(["x", "y"]),
    });
    const { variants } = await runJsonCommand(cwd, "impact", "later", "--union", "Update", "--scan", ".");
    expect(variants.map(({ sites }) => sites.map(({ file }) => file))).toEqual([["a.ts"], ["b.ts"], []]);
    expect(
      (await runJsonCommand(cwd, "impact", "later", "--union", "b.ts#Update", "--scan", ".")).variants,
    ).toHaveLength(1);
  });
});

describe("check --against", () => {
  test.each([
    ["", 1, ["swallowed:12"]],
    ["// protocol-ignore guardianWarning: this view has no guardian", 0, []],
    ["/* protocol-ignore other, guardian_warning: not here */", 0, []],
    ["// protocol-ignore other: not this one", 1, ["swallowed:12"]],
    ["// protocol-ignore guardianWarning", 1, ["ignore-unexplained:11", "swallowed:12"]],
  ])("with the comment %j exits with %i", async (comment, status, expected) => {
    const cwd = createProjectWithNewVariant(comment);
    await runCliInProcess(["gen"], { cwd });
    const report = await runJsonCommand(cwd, "check", "--against", "HEAD");
    expect([report.status, report.findings.map(({ code, line }) => `${code}:${line}`)]).toEqual([status, expected]);
  });

  test("in a shallow clone, gives a command that fetches the revision", async () => {
    const origin = createProjectWithNewVariant();
    runGit(origin, "tag", "v1.0");
    commitAll(origin);
    runGit(origin, "clone", "--depth=1", pathToFileURL(origin).href, "clone");
    const cwd = join(origin, "clone");
    const { error } = await runJsonCommand(cwd, "check", "--against", "v1.0");
    runGit(cwd, ...error.split("\n").at(-1).trim().split(" ").slice(1));
    expect((await runJsonCommand(cwd, "check", "--against", "v1.0")).findings.map(({ code }) => code)).toContain(
      "swallowed",
    );
  });
});

test.each([
  ["variants: { a: { n: integer }, b: {} }", ["Item.b added"]],
  ["variants: { a: { n: string } }", ["Item.a changed"]],
  ["variants: { c: {} }", ["Item.c added", "Item.a removed"]],
  ["variants: { a: { n: { type: integer, description: Reworded. } } }", []],
])("changing a nested union to %s gives %j", (variants, expected) => {
  const version = (text) =>
    compileProgram(
      `types: { Item: { tag: type, ${text} } }\nserverNotifications: { item: { params: { item: Item } } }`,
    );
  const changed = findChangedVariants(version("variants: { a: { n: integer } }"), version(variants));
  expect(changed.map(({ union, name, change }) => `${union}.${name} ${change}`)).toEqual(expected);
});

test.each([
  ["GuardianWarning", ["Warning"]],
  ["mcpToolCall/outputDelta", ["command/outputDelta"]],
  ["Unrelated", []],
])("%s has the close siblings %j", (name, expected) => {
  const member = (each) => ({ name: each, tags: [], payload: [] });
  const others = ["Warning", "ConfigWarning", "GuardianAssessment", "command/outputDelta", "message/delta", "Error"];
  const close = findSiblings(member(name), others.map(member)).filter(({ isClose }) => isClose);
  expect(close.map((sibling) => sibling.name)).toEqual(expected);
});
