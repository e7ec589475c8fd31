import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { keywords } from "../../src/compiler/keywords.js";
import { compileDocument } from "../../src/compiler/compile.js";
import { definitionSchema } from "../../src/compiler/structure.js";
import { codes } from "../../src/diagnostics/codes.js";
import { SourceDocument } from "../../src/source/document.js";
import { readText } from "../../src/source/text.js";
import { getFindings } from "../support/definition.js";

const fitsEditorSchema = new Ajv2020({ strictTypes: false }).compile(definitionSchema);

test.each(["protocol/protocol.yaml", "templates/init/protocol.yaml"])("%s is a correct definition", (file) => {
  const document = new SourceDocument(file, readText(file));
  expect(compileDocument(document).findings).toEqual([]);
  expect(fitsEditorSchema(document.parse().value)).toBe(true);
});

test("the schema for editors looks inside types, and describes every keyword", () => {
  expect(fitsEditorSchema({ format: 1, name: "a", types: { A: { fields: { a: { minlength: 1 } } } } })).toBe(false);
  expect(Object.keys(keywords).filter((keyword) => !keywords[keyword][1])).toEqual([]);
});

test("the examples in docs/reference/definition.md make up a correct definition", () => {
  const blocks = [...readText("docs/reference/definition.md").matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
  expect(blocks.length).toBeGreaterThan(2);
  expect(getFindings(blocks.join(""))).toEqual([]);
});

test("docs/reference/findings.md lists every code", () => {
  const rows = readText("docs/reference/findings.md").matchAll(/^\| `(\S+)` +\| (\w+) +\| (.*?) +\|$/gm);
  expect(Object.fromEntries([...rows].map(([, code, ...rest]) => [code, rest]))).toEqual(codes);
});
