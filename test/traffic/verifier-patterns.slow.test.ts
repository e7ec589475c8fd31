import { expect, test } from "vitest";
import { compileProgram } from "../support/definition.js";
import { checkTrace, createNotification } from "../support/verifier.js";

const program = compileProgram(`
  wire: { jsonrpc: false, optIn: { request: hello, path: params.beta } }
  types:
    Code: { type: string, pattern: "^(a+)+$", experimental: true }
  clientRequests:
    hello: { params: { beta?: boolean }, result: {} }
  serverNotifications:
    patternFirst: { params: { value: { anyOf: [Code, string] } } }
    patternLast: { params: { value: { anyOf: [string, Code] } } }
`);
const value = `${"a".repeat(60)}!`;

test("the opt-in check skips a message whose validation timed out", () => {
  const { violations } = checkTrace([createNotification("patternFirst", { value })], program);
  expect(violations).toMatchObject([{ code: "schema", message: expect.stringContaining("timed out") }]);
});

test("the opt-in check reports, once, a timeout on a pattern that validation did not need", () => {
  const notification = createNotification("patternLast", { value });
  const { violations } = checkTrace([notification, notification], program);
  expect(violations).toMatchObject([
    { code: "opt-in", severity: "error", message: expect.stringContaining("timed out") },
  ]);
});
