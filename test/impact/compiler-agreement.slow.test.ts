import { basename } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runCliInProcess } from "../support/cli-in-process.js";
import { writeFiles } from "../support/cli.js";
import { createDocument } from "../support/definition.js";
import { generateProject, runTypeChecker } from "../support/project.js";
import { controlFlow, data, prelude, support } from "./compiler-forms.js";

const forms = Object.entries({ ...controlFlow, ...data });
const createDefinition = (methods: string[]) => `
consumers: ["../src/**/*.ts"]
generate: { targets: [typescript] }
serverNotifications:
${methods.map((method) => `  ${method}: { params: { threadId: string }, scope: global }`).join("\n")}
`;

const defaultOptions = {
  module: "nodenext",
  noImplicitReturns: false,
  noUncheckedIndexedAccess: false,
  noUnusedLocals: false,
  noUnusedParameters: false,
  erasableSyntaxOnly: false,
};

/** A new member can never reach these. */
const unreached = ["recordOfLiterals", "recordPicking", "emit"];

describe.each([
  ["strict", defaultOptions],
  ["noImplicitReturns", { ...defaultOptions, noImplicitReturns: true }],
  ["noImplicitAny off", { ...defaultOptions, noImplicitAny: false }],
])("a new variant, with %s", (_, options) => {
  let failedForms: string[];
  const reports: Record<string, { file: string; status: string }[]> = {};

  beforeAll(async () => {
    const files = Object.fromEntries(forms.map(([name, code]) => [`src/${name}.ts`, prelude + code]));
    const before = ["warning", "started", "done"];
    const { dir: cwd } = await generateProject(createDefinition(before), { ...files, "src/support.ts": support });
    expect(runTypeChecker(cwd, options)).toBe("");

    const getSites = async () => {
      const { stdout, stderr } = await runCliInProcess(["impact", "guardianWarning", "--format", "json"], { cwd });
      expect(stderr).toBe("");
      return JSON.parse(stdout).variants[0].sites;
    };
    writeFiles(cwd, {
      "protocol/protocol.yaml": createDocument(createDefinition([...before, "guardianWarning"])).text,
    });
    reports.before = await getSites();
    expect((await runCliInProcess(["gen"], { cwd })).status).toBe(0);
    reports.after = await getSites();
    failedForms = [...new Set(runTypeChecker(cwd, options).match(/\w+(?=\.ts\(\d+,\d+\): error)/g))].toSorted();
  });

  const getForms = (when: string, status: string) =>
    reports[when].filter((site) => site.status === status).map((site) => basename(site.file, ".ts"));

  test.each(["before", "after"])("breaks the build exactly where impact reports, %s gen", (when) => {
    expect(failedForms.length).toBeGreaterThan(forms.length / 3);
    expect(getForms(when, "breaks-build").toSorted()).toEqual(failedForms);
  });

  test.each(["before", "after"])("is swallowed by every form that still builds, %s gen", (when) => {
    const builds = (name: string) => !failedForms.includes(name);
    const silent = forms.map(([name]) => name).filter((name) => builds(name) && !unreached.includes(name));
    expect([...new Set(getForms(when, "swallowed").filter(builds))].toSorted()).toEqual(silent.toSorted());
  });
});
