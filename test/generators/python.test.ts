import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { generatePython } from "../../src/generators/python/index.js";
import { formatDocstring, formatString, formatUnion } from "../../src/generators/python/syntax.js";
import { runCli, readFiles, createTempDirectory, writeFiles } from "../support/cli.js";
import { createDocument, compileProgram } from "../support/definition.js";

function generateFile(yaml: string, pathSuffix: string) {
  const files = generatePython(compileProgram(yaml), { manualFile: "", report: ({ message }) => expect.fail(message) });
  return files.find(({ path }) => path.endsWith(pathSuffix))!.render() as string;
}

test.each([
  ["agent-server", "1.2.3", "agent-server", "1.2.3"],
  ["Größe API", "v2.0.0-rc.1+a_b", "groe-api", "2.0.0+rc.1.a.b"],
  ["json", "2025-06-18", "json-protocol", "2025+06.18"],
  ["9p", "draft", "v9p", "0.0.0+draft"],
])("%s %s is published as %s %s", (name, version, ...expected) => {
  const { project } = parse(generateFile(`name: ${name}\nversion: "${version}"`, "pyproject.toml"));
  expect([project["name"], project["version"]]).toEqual(expected);
});

test.each([
  ["threadId: string", 'thread_id: str = rt.wire("threadId")'],
  ["name?: string", "name: rt.Omittable[str] = None"],
  ["name?: string | null", "name: str | None = None"],
  ["name: string | null", "name: str | None"],
  ["from: boolean", 'from_: bool = rt.wire("from")'],
  ["kind: { const: a }", 'kind: Literal["a"] = rt.FIXED'],
  ["n: { type: integer, exclusiveMinimum: 0.5, exclusiveMaximum: 9 }", "n: Annotated[rt.Int, rt.Ge(1), rt.Lt(9)]"],
  ["next?: A", "next: 'rt.Omittable[A]' = None"],
])("the field %s is written as %s", (field, line) => {
  expect(generateFile(`types: { A: { fields: { ${field} } } }`, "models.py")).toContain(
    `class A(rt.Model):\n    ${line}\n`,
  );
});

test("a type is defined after its base and the types that it references", () => {
  const types = `types:
  Node: { tag: kind, variants: { leaf: Leaf, branch: Branch } }
  Branch: { fields: { children: "Node[]" } }
  Leaf: { fields: { color: Color } }
  Color: { enum: [red, green] }`;
  const defined = generateFile(types, "models.py").match(/(?<=^class )\w+|^\w+(?=: TypeAlias)/gm)!;
  expect(defined.slice(0, 6)).toEqual(["Color", "Leaf", "Node_Leaf", "Branch", "Node_Branch", "Node"]);
});

test("text from the definition is escaped", () => {
  expect(formatString('"\\\n\u202e\u{e0001}')).toBe(String.raw`"\"\\\n\u202e\U000e0001"`);
  expect(formatDocstring('C:\\new """ "end"')).toBe(String.raw`"""C:\\new \"\"" "end\""""`);
});

test("a long union is written in groups", () => {
  const members = Array.from({ length: 1000 }, (_, index) => `T${index}`);
  const text = formatUnion(members);
  expect(text.match(/T\d+/g)).toEqual(members);
  expect(Math.max(...text.split(/[()]/).map((chain) => chain.split("|").length))).toBeLessThanOrEqual(200);
});

test("gen and check need no Python, and a renamed package leaves no stale file", async () => {
  const definition = (name) => createDocument(`name: ${name}\ngenerate: { targets: [python] }`).text;
  const cwd = createTempDirectory({
    "protocol/protocol.yaml": definition("first"),
  });
  const run = async (...args) => (await runCli(args, { cwd, env: { PATH: "" } })).status;
  expect([await run("gen"), await run("check")]).toEqual([0, 0]);
  writeFiles(cwd, { "protocol/protocol.yaml": definition("second") });
  expect(await run("gen")).toBe(0);
  const paths = Object.keys(readFiles(`${cwd}/generated/python`));
  expect(paths).toContain("second/py.typed");
  expect(paths.filter((path) => path.includes("first"))).toEqual([]);
});
