import { expect, test } from "vitest";
import { definition, definitionPath, createProject, runForJson } from "./project.js";

const repeatLines = (length, line) => Array.from({ length }, (_, n) => line(n)).join("\n");
const withTypes = (types) => `${definition}types:\n${types}\n`;

test.each([
  ["file size", () => `#${"x".repeat(33 * 2 ** 20)}`, /32 MB/],
  ["entries in YAML", () => `a: [${"1,".repeat(2e6)}]`, /1000000 entries/],
  ["entries in JSON", () => `{"a":[${"{},".repeat(2e6)}{}]}`, /1000000 entries/],
  ["an aliased text", () => `a: &a ${"x".repeat(1e5)}\n${repeatLines(500, (n) => `b${n}: *a`)}`, /Aliases expand/],
  ["an expression", () => withTypes(`  A: ${"string | ".repeat(2e4)}null`), /100000 characters/],
  ...["allOf", "anyOf"].map((keyword) => [
    `types that double through ${keyword}`,
    () => withTypes(`${repeatLines(40, (n) => `  T${n}: { ${keyword}: [T${n + 1}, T${n + 1}] }`)}\n  T40: string`),
    /20000 schemas/,
  ]),
])("the limit on %s is named", async (_name, text, cause) => {
  const { status, findings, error } = await runForJson(createProject({ [definitionPath]: text() }), "gen");
  expect(status).not.toBe(0);
  expect(error ?? findings[0].message).toMatch(cause);
});

test("a trace line with too many values is rejected, and one with as many commas in a string is read", async () => {
  const line = (message) =>
    `{"from":"server","message":{"jsonrpc":"2.0","method":"notice","params":{"message":${message}}}}\n`;
  const cwd = createProject({
    "t.jsonl": line(`[${"0,".repeat(41e5)}0]`) + line(`"\\"${",".repeat(41e5)}"`) + line(1),
  });
  const { findings } = await runForJson(cwd, "verify", "t.jsonl");
  expect(findings.map(({ code, line }) => `${code}:${line}`)).toEqual(["limit:1", "schema:3"]);
});
