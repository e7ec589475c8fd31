import { once } from "node:events";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { runCli, readFiles, createTempDirectory, startCli } from "../support/cli.js";
import { echo, getRecordArgs, getTraceMode, readSentBy } from "./record-support.js";

const anyMask = expect.stringMatching(/^\[masked:[0-9a-f]{16}\]$/);

test("bytes pass unchanged, and only the trace is masked", async () => {
  const cwd = createTempDirectory();
  const bytes = Buffer.from('{"apiKey":"k"}\r\n\n\xff\xfe log\n{"last":1}', "latin1");
  const child = startCli(getRecordArgs(`console.error("note"); ${echo}`, "--format", "json"), { cwd });
  child.stdin.end(bytes);
  const results = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, "close")]);
  expect(results).toEqual([bytes, "note\n", [0, null]]);
  // The server echoes the value, so both sides have the same mask.
  const [{ apiKey }] = readSentBy("client", cwd);
  expect(apiKey).toEqual(anyMask);
  const expected = [{ apiKey }, "\ufffd\ufffd log", { last: 1 }];
  expect([readSentBy("client", cwd), readSentBy("server", cwd), getTraceMode(cwd)]).toEqual([
    expected,
    expected,
    0o600,
  ]);
});

test.each([
  [["record", "-o", "new.jsonl", "--", "./absent"], 'Cannot start "./absent": there is no such program.'],
  [["record", "-o", "t.jsonl", "--force", "--", "./t.jsonl"], "permission denied"],
  [["record", "--", "node"], "Name the trace with -o"],
  [["record", "-o", "t.jsonl"], "missing required argument"],
  [["record", "-o", "t.jsonl", "--", "./absent"], 'Cannot start "./absent"'],
  [["record", "-o", "/dev/null", "--", "node"], "Pass --force to write to it."],
  [getRecordArgs(echo, "--force", "--fault", "odd"), '"odd" is not a fault'],
  [getRecordArgs(echo, "--force", "-f", "broken.yaml"), "Cannot read broken.yaml"],
  [getRecordArgs(echo, "--force", "-f", "absent.yaml"), "absent.yaml does not exist"],
])("%j is rejected on stderr, and changes no file", async (args, cause) => {
  const files = { "t.jsonl": "earlier", "broken.yaml": "format: [" };
  const cwd = createTempDirectory(files);
  const result = await runCli(["--format", "json", ...args], { cwd });
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect(readFiles(cwd)).toEqual(files);
});

test.each([
  [[], { pin: anyMask, token: anyMask }],
  [["--no-mask"], { pin: "1", token: "2" }],
])("the nearest definition determines what is secret, with %j", async (options, expected) => {
  const definition =
    "{ format: 1, name: a, clientNotifications: { a: { params: { pin: { type: string, secret: true } } } } }";
  const cwd = join(createTempDirectory({ "protocol/protocol.yaml": definition, "inner/file": "" }), "inner");
  await runCli(getRecordArgs(echo, ...options), { cwd, input: '{"method":"a","params":{"pin":"1","token":"2"}}\n' });
  expect(readSentBy("client", cwd)[0].params).toEqual(expected);
});

test("verify reports a line that was not a message", async () => {
  const cwd = createTempDirectory({
    "protocol/protocol.yaml": "{ format: 1, name: a, wire: { jsonrpc: false }, serverNotifications: { a: {} } }",
  });
  await runCli(getRecordArgs(`console.log('{"method":"a"}\\nlistening')`), { cwd });
  const { stdout } = await runCli(["verify", "t.jsonl", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).findings).toMatchObject([{ code: "trace-line", line: 2 }]);
});
