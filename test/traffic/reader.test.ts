import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { describeRegression, Histogram } from "../../src/traffic/verifier/statistics.js";
import { withProgress } from "../../src/traffic/reader/progress.js";
import { readJsonLines } from "../../src/traffic/reader/json-lines.js";

async function readChunks(chunks) {
  const [values, locations] = [[], []];
  const isComplete = await readJsonLines(
    Readable.from(chunks),
    (value, line) => values.push([line, value]),
    ({ code, line }) => locations.push(`${code}:${line}`),
  );
  return { values, locations, isComplete };
}

function* generateEndlessLine() {
  yield Buffer.from("1\n");
  for (;;) yield Buffer.alloc(2 ** 20, "x");
}

describe("lines", () => {
  const text = '"é😀"\n\n[2]\n';
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  test.each(
    Object.entries({
      plain: Buffer.from(text),
      "no last newline": Buffer.from(text.trim()),
      CRLF: Buffer.from(text.replaceAll("\n", "\r\n")),
      CR: Buffer.from(text.replaceAll("\n", "\r")),
      BOM: Buffer.from(`\ufeff${text}`),
      "concatenated files with BOMs": Buffer.from(text.replace("[", "\ufeff[")),
      "UTF-16LE": utf16,
      "UTF-16BE": Buffer.from(utf16).swap16(),
      gzip: gzipSync(text),
      "gzip of UTF-16": gzipSync(utf16),
      "concatenated gzips": Buffer.concat([gzipSync('"é😀"\n'), gzipSync("\n[2]\n")]),
    }),
  )("%s, whole and byte by byte", async (_name, bytes) => {
    const expected = {
      values: [
        [1, "é😀"],
        [3, [2]],
      ],
      locations: [],
      isComplete: true,
    };
    expect(await readChunks([bytes])).toEqual(expected);
    expect(await readChunks([...bytes].map((byte) => Buffer.of(byte)))).toEqual(expected);
  });

  test("a truncated gzip yields every line before the truncation", async () => {
    const lines = Array.from({ length: 50_000 }, (_, index) => index).join("\n");
    const { values, locations, isComplete } = await readChunks([gzipSync(`${lines}\n`).subarray(0, -8)]);
    expect([values.length, locations, isComplete]).toEqual([50_000, ["trace-line:50001"], false]);
  });

  test("an endless line is rejected", async () => {
    expect(await readChunks(generateEndlessLine())).toEqual({
      values: [[1, 1]],
      locations: ["limit:2"],
      isComplete: false,
    });
  });
});

const getStatistics = (values) => {
  const histogram = new Histogram();
  for (const value of values) histogram.add(value);
  return histogram.getStatistics();
};
const repeatValue = (count, ms) => Array(count).fill(ms);

test.each([
  [[], null, null],
  [[7], 7, 7],
  [[100, 9, 20], 20, 100],
  [[0.1, 0.2], 0.15, 0.2],
  [[123_456], 123_500, 123_500],
  [Array.from({ length: 100 }, (_, index) => 100 - index), 50.5, 95],
])("statistics %#", (input, median, p95) => {
  expect(getStatistics(input)).toEqual({ count: input.length, median, p95 });
});

test.each([
  ["jitter in a short span", [5], [40], undefined],
  ["jitter in a long span", [1000], [1400], undefined],
  ["one slow case among few", repeatValue(5, 100), [...repeatValue(4, 100), 900], undefined],
  ["a slower median", [100], [200], "its median rose from 100 ms to 200 ms"],
  [
    "a slower tail",
    repeatValue(20, 100),
    [...repeatValue(18, 100), 900, 900],
    "its 95th percentile rose from 100 ms to 900 ms",
  ],
])("regression: %s", (_name, baseline, current, expected) => {
  expect(describeRegression(getStatistics(current), getStatistics(baseline))).toBe(expected);
});

test.each([
  [true, ["\rChecked 1.0 MB (50%) of a.jsonl\x1b[K", "\r\x1b[K"]],
  [false, []],
])("progress when isTTY is %s", async (isTTY, expected) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const written = [];
  const source = { file: "a.jsonl", size: 2 ** 21, open: () => Readable.from([Buffer.alloc(2 ** 20)]) };
  const terminal = { isTTY, write: (text) => written.push(text) };
  for await (const chunk of withProgress(source, terminal).open()) vi.advanceTimersByTime(chunk.length / 1000);
  vi.useRealTimers();
  expect(written).toEqual(expected);
});
