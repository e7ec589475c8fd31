import { expect, test } from "vitest";
import { compareVersions, isFailingChange } from "../../src/compatibility/comparison.js";
import { createBreakFindings } from "../../src/compatibility/reporters/findings.js";
import { createDocument } from "../support/definition.js";
import { resolveYaml } from "./support.js";

function compareWithApproval(oldYaml, newYaml, [path, change, breaks]) {
  const approved = [{ path, change, breaks, reason: "Intended." }];
  const approvingYaml = `${newYaml}\ncompatibility: ${JSON.stringify({ fail: ["old-client", "old-server"], approved })}`;
  const [oldVersion, newVersion] = [oldYaml, approvingYaml].map((yaml) => ({
    label: "protocol.yaml",
    program: resolveYaml(yaml),
    document: createDocument(yaml),
  }));
  return compareVersions(oldVersion, newVersion);
}

const declareEvent = (fields) => `events: { e: { payload: { ${fields} }, persistence: durable } }`;
const declareParams = (fields) => `clientRequests: { m: { params: { ${fields} } } }`;
const declareEventAndResult = (fields) => `types: { T: { fields: { ${fields} } } }
events: { e: { payload: T, persistence: durable } }
clientRequests: { m: { result: T } }`;

// Each approval is the one that version 0.1.0 printed for the edit.
test.each([
  [
    declareEvent,
    "a: string",
    "a: integer",
    ["e.payload.a", "The type changed from string to integer.", ["history"]],
    "old servers",
  ],
  [declareParams, "a: string", "", ["m.params.a", "The required field was removed.", ["old-server"]], "old clients"],
  [
    declareEventAndResult,
    "a: string",
    "",
    ["T.a", "The required field was removed.", ["old-client"]],
    "old servers and stored history",
  ],
  [
    declareParams,
    "a: { type: integer, format: int32 }",
    "a: { type: integer, format: int32, minimum: 1 }",
    ["m.params.a", "The limits changed. Before: whole. Now: whole, at least 1.", ["old-client"]],
    undefined,
  ],
  [
    declareParams,
    "a: string",
    "a: { type: string, not: { format: uri, const: x, default: x } }",
    ["m.params.a", "What not allows may have changed (edit c2edd867).", ["old-client"]],
    undefined,
  ],
])("a stored approval still covers its break: %#", (declare, oldFields, newFields, approval, unlistedTargets) => {
  const comparison = compareWithApproval(declare(oldFields), declare(newFields), approval);
  expect(comparison.changes).toMatchObject([{ approved: "Intended." }]);
  const warning = {
    code: "approval-incomplete",
    severity: "warning",
    message: `The approved change to ${approval[0]} also breaks ${unlistedTargets}.`,
  };
  expect(createBreakFindings([comparison])).toMatchObject(unlistedTargets ? [warning] : []);
});

test("an approval of a semantic break has to list every target", () => {
  const [oldYaml, newYaml] = [1, 2].map((value) => declareParams(`a?: { type: integer, default: ${value} }`));
  const isFailing = (breaks) => {
    const comparison = compareWithApproval(oldYaml, newYaml, ["m.params.a", "Its default was 1 and is 2.", breaks]);
    return isFailingChange(comparison, comparison.changes[0]);
  };
  expect(isFailing(["old-server"])).toBe(true);
  expect(isFailing(["old-client", "old-server"])).toBe(false);
});
