import { expect, test } from "vitest";
import { SourceDocument } from "../../src/source/document.js";
import { decodeText } from "../../src/source/text.js";

const parse = (text) => new SourceDocument("a.yaml", text).parse();

test.each([
  ["a: [no, on, 2001-01-01]", { a: ["no", "on", "2001-01-01"] }],
  ["1.10: a\nTrue: b\nnull: c", { "1.10": "a", True: "b", null: "c" }],
  ["a: &x { b: 1 }\nc: { <<: *x, d: 2 }", { a: { b: 1 }, c: { b: 1, d: 2 } }],
  ["---\na: 1\n---\n", { a: 1 }],
  ['{\n\t"a": [1]\n}', { a: [1] }],
  ["a: { b?: c }", { a: { "b?": "c" } }],
  ["__proto__: { a: 1 }", JSON.parse('{ "__proto__": { "a": 1 } }')],
])("reads %j", (given, value) => expect(parse(given)).toEqual({ value }));

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

test.each([
  ["a tab", "a:\n\tb: 1", "syntax", 2, /tab/],
  ["a tab after spaces", "a:\n  b: 1\n  \tc: 1", "syntax", 3, /tab/],
  ["a duplicate key", "a: 1\nb: 2\na: 3", "syntax", 3, /Duplicate key/],
  ["a duplicate key in JSON indented with tabs", '{\n\t"a": 1,\n\t"a": 2\n}', "syntax", 3, /Duplicate key/],
  ["a merge conflict", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other\n", "syntax", 2, /merge conflict/],
  ["T[] in braces", "a: { b: T[] }", "syntax", 1, /\[\]/],
  ["a union with T[] in braces", "a: { b: (A | B)[] | null, c: d }", "syntax", 1, /\[\]/],
  ["a colon in text", "a:\n  description: Note: this", "syntax", 2, /colon/],
  ["a code fence", "```yaml\na: 1\n```", "syntax", 1, /fence/],
  ["a comment in JSON", '// Orders\n{\n  "a": 1\n}', "syntax", 1, /no comments/],
  [
    "half a character in a name",
    '{ "a": [{ "\\ud83d\\ude00": "\\ud800",\n "b\\ud83d": 1 }] }',
    "syntax",
    2,
    /surrogate/,
  ],
  ["a no-break space", "a: 1\nb:\u00a02\nc: 3", "syntax", 2, /no-break/],
  ["two documents", "a: 1\n---\nb: 1", "syntax", 2, /more than one/],
  ["deep nesting", "[".repeat(100_000), "limit", 1, /100 levels/],
  ["an alias inside itself", "a: &a [*a]", "limit", 1, /Aliases/],
  ["aliases that multiply", `a0: &a0 1\n${bomb}`, "limit", expect.any(Number), /Aliases/],
])("names the cause of %s", (_title, given, code, line, message) => {
  expect(parse(given)).toMatchObject({ finding: { code, line, message: expect.stringMatching(message) } });
});

test("finds values, keys and words, through aliases and merges", () => {
  const document = new SourceDocument("a.yaml", 'a: &x { b: "AB | A" }\nc:\n  <<: *x\nd: [1.10]\ne: { <<: [*x] }');
  expect(document.getSpan({ keyOf: ["c"] })).toMatchObject({ line: 2, column: 1, endColumn: 2 });
  expect(document.getSpan(["c", "b"])).toMatchObject({ line: 1, column: 13, endColumn: 19 });
  expect(document.getSpan(["e", "b"])).toMatchObject({ line: 1, column: 13, endColumn: 19 });
  expect(document.getSpan({ word: "A", in: ["a", "b"] })).toMatchObject({ column: 18, endColumn: 19 });
  expect(document.getSpan(["d", 5, "absent"])).toMatchObject({ line: 4, column: 1 });
  expect(document.getSourceText(["d", 0])).toBe("1.10");
});

const utf16 = Buffer.from("\uFEFFa: é\r\n", "utf16le");

test.each([
  ["UTF-8 with a mark", Buffer.from("\uFEFFa: é\n")],
  ["CRLF", Buffer.from("a: é\r\n")],
  ["UTF-16LE", utf16],
  ["UTF-16BE", Buffer.from(utf16).swap16()],
])("decodes %s", (_title, bytes) => expect(decodeText(bytes)).toBe("a: é\n"));

test.each([
  ['{ "a": "x:\\":", "b": [{ "__proto__": 1 }] }', undefined],
  ['{ "a": { "b": 1, "b": 2 } }', "syntax"],
  [`{ "a": ${"[".repeat(200)}${"]".repeat(200)} }`, "limit"],
])("JSON is held to the same rules as YAML: %#", (text, code) => {
  const parsed = new SourceDocument("a.json", text).parse();
  expect(parsed.finding?.code).toBe(code);
  if (!code) expect(JSON.stringify(parsed.value)).toBe(JSON.stringify(JSON.parse(text)));
});
