import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Cache } from "../../src/output/cache.js";
import { createDriftFinding } from "../../src/output/drift-finding.js";
import { appendText } from "../../src/output/manual-file.js";
import { hasMarker, isReplaceable, withMarker } from "../../src/output/marker.js";
import { createTempDirectory } from "../support/cli.js";

test.each(["{}", '{"a":1}', '{\n  "a": 1\n}\n'])("the marker is the first key of %j", (text) => {
  const marked = JSON.parse(withMarker("schema/a.json", text));
  expect(Object.keys(marked)).toEqual(["$comment", ...Object.keys(JSON.parse(text))]);
});

test("a marker matches only its own path", () => {
  const text = withMarker("docs/a.md", "# A\n");
  expect(["docs/a.md", "docs/b.md", "a.md", "docs/a"].map((path) => hasMarker(path, text))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect([text, `Licence\n${text}`, "", "# A\n"].map((actual) => isReplaceable("docs/A.md", actual))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("text is appended in %s with the file's line endings", (_name, encode) => {
  expect(appendText(encode("a\n"), "é\n")).toEqual(encode("a\né\n"));
  expect(appendText(encode("a\r\n"), "é\n")).toEqual(encode("a\r\né\r\n"));
});

test.each([
  ["a\nb\nc\nd\ne\nf\n", "a\nb\nX\nd\ne\nf\n", 3, "  b\n- c\n+ X\n  d\n  …"],
  ["a\n", "a\nb\n", 1, "  a\n+ b"],
  ["a", "a\n", 1, "The last line ends differently."],
  [`${"x".repeat(500)}\n`, "y\n", 1, `- ${"x".repeat(160)}…\n+ y`],
])("diff %#", (actual, expected, line, detail) => {
  expect(createDriftFinding({ kind: "changed", file: "f", actual, expected }, "gen")).toMatchObject({ line, detail });
});

test("the cache evicts old entryCount and old definitions", () => {
  const directory = createTempDirectory();
  vi.stubEnv("PROTOCOL_CACHE_DIR", directory);
  const fillCache = (definition, run, entryCount) => {
    const cache = new Cache(definition);
    for (let entry = 0; entry < entryCount; entry++) cache.set([run, entry], "value");
    cache.save();
  };
  for (const run of [1, 2, 3]) fillCache("/a", run, 1000);
  expect([1, 2, 3].map((run) => new Cache("/a").get([run, 0]))).toEqual([undefined, "value", "value"]);
  for (let definition = 0; definition < 70; definition++) fillCache(`/${definition}`, 1, 1);
  expect(readdirSync(directory)).toHaveLength(64);
});
