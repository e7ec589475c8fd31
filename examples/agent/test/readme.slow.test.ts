import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { connect, createHome, getHistoryPath, startServer, verifyHistory } from "./support.js";

test("the README's command runs a session on a real daemon", async () => {
  const [, command] = /```sh\n(.+)\n```/.exec(readFileSync(new URL("../README.md", import.meta.url), "utf8"));
  const home = createHome();
  const cwd = new URL("../../..", import.meta.url);
  const output = execSync(`${command} -- "${home}"`, { cwd, encoding: "utf8", input: "", timeout: 60_000 });
  expect(output).toContain("command (completed): npm test");
  expect(output).toContain("agent (final answer): The answer is 42.");
  expect(output).toMatch(/! Guardian: .* 3 commands .*\n! The turn ended: interrupted\.\n$/);
  expect(output).not.toMatch(/forty|embedded/);

  const { client } = await connect(startServer({ home }).openTransport());
  const { threads } = await client.request("thread/list", {});
  expect(threads.map(({ preview }) => preview)).toEqual(["Run the tests."]);
  expect(await verifyHistory(getHistoryPath(home, threads[0].id))).toEqual([]);
});
