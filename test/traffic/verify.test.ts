import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { formatReport } from "../../src/diagnostics/reporters/index.js";
import { verify } from "../../src/traffic/verify.js";
import { runCli, createTempDirectory } from "../support/cli.js";

const definition = `format: 1
name: jobs
wire: { jsonrpc: false }
events:
  kept: { persistence: durable, projection: none }
  fleeting: { persistence: transient, projection: none }
  undecided: { persistence: todo, projection: todo }
serverNotifications:
  started: { params: { job: string } }
  ended: { params: { job: string } }
  ping: {}
clientNotifications:
  ping: {}
clientRequests:
  run: { result: { ok: boolean } }
serverRequests:
  ask: { result: { answer: string }, wait: block }
history: { where: { type: event }, event: payload }
promises:
  jobs-end:
    says: Every job ends.
    lifecycle:
      open: { message: started, key: [params.job] }
      close: { message: ended, key: [params.job] }
metrics:
  job:
    from: { message: started, key: [params.job] }
    to: { message: ended, key: [params.job] }
`;

const formatJsonLines = (lines) =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
const fromServer = (message, t = 0) => ({ t, from: "server", message });
const [started, ended] = ["started", "ended"].map((method) => ({ method, params: { job: "a" } }));
const createJobTrace = (ms) => formatJsonLines([fromServer(started), fromServer(ended, ms)]);
const run = { id: 1, method: "run" };
const runResponse = { id: 1, result: { ok: true } };
const ask = { id: 1, method: "ask" };
const askResponse = { id: 1, result: { answer: "yes" } };
const createStoredEvent = (type) => ({ type: "event", payload: { type } });
const createProject = (files) => createTempDirectory({ "protocol/protocol.yaml": definition, ...files });
const getLocations = ({ findings }) => findings.map(({ code, line }) => `${code}:${line}`);

function verifyFiles(files, options = () => ({})) {
  const directory = createProject(files);
  const resolvePath = (name) => join(directory, name);
  return verify({
    file: resolvePath("protocol/protocol.yaml"),
    traces: [resolvePath("trace")],
    ...options(resolvePath),
  });
}

test.each([
  ["a clean trace", createJobTrace(5), []],
  ["an empty file", "", ["trace-empty:1"]],
  ["only log lines", "starting\n", ["trace-line:1", "trace-empty:1"]],
  ["findings in order of line", formatJsonLines([fromServer(started), "log"]), ["jobs-end:1", "trace-line:2"]],
  ["a truncated last line", `${createJobTrace(5)}{"t":`, ["trace-line:3"]],
  [
    "a log line in JSON",
    createJobTrace(5) + formatJsonLines([{ level: "info", message: "up" }, null]),
    ["trace-line:3", "trace-line:4"],
  ],
  [
    "a line that record omitted",
    createJobTrace(5) + formatJsonLines([{ t: 6, from: "server", omitted: "long" }]),
    ["trace-line:3"],
  ],
  ["a wrong sender", createJobTrace(5) + formatJsonLines([{ from: "proxy", message: started }]), ["trace-line:3"]],
  ["a time that is text", formatJsonLines([fromServer(started, "noon"), fromServer(ended)]), ["trace-line:1"]],
  [
    "a gzip that is truncated while a job is open",
    gzipSync(formatJsonLines([fromServer(started)])).subarray(0, -8),
    ["trace-line:2"],
  ],
  ["a batch", formatJsonLines([fromServer([started, ended])]), []],
  ["a batch with a bad member", formatJsonLines([fromServer([started, 7])]), ["trace-line:1", "jobs-end:1"]],
  ["bare lines", formatJsonLines([run, [started, ended], runResponse, ask, askResponse]), []],
  ["a bare response of the wrong shape", formatJsonLines([run, askResponse]), ["schema:2"]],
  ["a bare request with no response", formatJsonLines([run]), ["pairing:1"]],
  ["a bare response sent twice", formatJsonLines([run, runResponse, runResponse]), ["pairing:3"]],
  ["a bare method of both sides", formatJsonLines([run, { method: "ping" }, runResponse]), ["trace-direction:2"]],
  [
    "a bare id that is pending on both sides, resolved by the result",
    formatJsonLines([run, ask, askResponse, runResponse]),
    [],
  ],
  ["the same, with responses in the other order", formatJsonLines([run, ask, runResponse, askResponse]), []],
  [
    "the same, with an error",
    formatJsonLines([run, ask, { id: 1, error: { code: 1, message: "" } }, runResponse]),
    ["trace-direction:3"],
  ],
  [
    "a bare unknown request",
    formatJsonLines([{ id: 1, method: "constructor" }, runResponse, started, ended]),
    ["unknown-method:1"],
  ],
])("%s", async (_name, trace, expected) => {
  expect(getLocations(await verifyFiles({ trace }))).toEqual(expected);
});

test.each([
  [[{ type: "other" }, createStoredEvent("kept")], []],
  [[createStoredEvent("kept"), createStoredEvent("fleeting")], ["history:2"]],
  [[{ type: "other" }], ["trace-empty:1"]],
])("history %#", async (lines, expected) => {
  expect(
    getLocations(
      await verifyFiles({ log: formatJsonLines(lines) }, (resolvePath) => ({
        traces: [],
        history: [resolvePath("log")],
      })),
    ),
  ).toEqual(expected);
});

test("coverage, unseen messages and metrics", async () => {
  expect((await verifyFiles({ trace: createJobTrace(5) + createJobTrace(15) })).data).toMatchObject({
    coverage: { "jobs-end": 2 },
    unseen: { client: ["ping", "run"], server: ["ping", "ask"] },
    metrics: { job: { count: 2, median: 10, p95: 15 } },
  });
});

test("a promise that was never exercised is marked, and fails only when coverage is required", async () => {
  const trace = formatJsonLines([run, runResponse]);
  const report = await verifyFiles({ trace });
  expect(getLocations(report)).toEqual([]);
  expect(report.text()).toMatch(/jobs-end +never/);
  expect(getLocations(await verifyFiles({ trace }, () => ({ requireCoverage: true })))).toEqual(["unexercised:20"]);
});

test.each([
  [createJobTrace(120), []],
  [createJobTrace(300), ["regression:26"]],
  [formatJsonLines([run, runResponse]), ["regression:26"]],
])("baseline %#", async (trace, expected) => {
  const report = await verifyFiles({ trace, old: `${createJobTrace(100)}log\n` }, (resolvePath) => ({
    baseline: resolvePath("old"),
  }));
  expect(getLocations(report)).toEqual(expected);
});

test("a baseline that measures nothing is rejected", async () => {
  await expect(
    verifyFiles({ trace: createJobTrace(1), old: "" }, (resolvePath) => ({ baseline: resolvePath("old") })),
  ).rejects.toThrow("no metric");
});

test("findings past the hundredth of a code are counted", async () => {
  const { findings, data, summary } = await verifyFiles({ trace: "log\n".repeat(130) + formatJsonLines([run]) });
  expect([findings.length, findings.at(-1).code, data.omitted]).toEqual([101, "pairing", { "trace-line": 30 }]);
  expect(summary).toContain("30 more of trace-line");
});

test("no line of a trace is shown", async () => {
  const trace = formatJsonLines([fromServer({ ...started, apiKey: "hunter2" }), "token hunter2"]);
  const text = await formatReport(await verifyFiles({ trace }), "text", () => trace.split("\n"));
  expect(text).toContain("Every job ends.");
  expect(text).not.toContain("hunter2");
});

describe("the command", () => {
  test.each([
    [[], createJobTrace(5), 0, "Checked 2 messages in 1 trace."],
    [[], "", 1, "<stdin>:1:1 error"],
    [["trace", "-"], createJobTrace(5), 0, "Checked 4 messages in 2 traces."],
    [["--history", "-"], formatJsonLines([createStoredEvent("kept")]), 0, "Checked 1 stored event in 1 file."],
    [["-", "-"], "", 2, "only once"],
    [["trace", "gone"], "", 2, "gone does not exist."],
    [["--html", "trace", "-"], "", 2, "would overwrite trace"],
  ])("verify %j", async (args, input, status, expectedText) => {
    const result = await runCli(["verify", ...args], { cwd: createProject({ trace: createJobTrace(5) }), input });
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringContaining(expectedText)]);
  });

  test("only the owner can read the page", async () => {
    const cwd = createProject({ trace: formatJsonLines([fromServer(started)]), "page.html": "old" });
    expect((await runCli(["verify", "trace", "--html", "page.html"], { cwd })).status).toBe(1);
    expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain("Every job ends.");
    expect(statSync(join(cwd, "page.html")).mode & 0o777).toBe(process.platform === "win32" ? 0o666 : 0o600);
  });
});
