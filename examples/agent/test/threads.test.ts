import { expect, test } from "vitest";
import { emptyScreen, reduce, setThreadRows } from "../client/screen.js";
import { getDemoScript, createScriptedModel } from "../server/model.js";
import { rewriteMessages, renderSession, startSession } from "./session.js";
import { connect, startServer } from "./support.js";

/** Triggers the guardian in the first thread, from another connection, while the session shows the second. */
async function triggerGuardianInFirstThread(tamper) {
  const server = startServer({ model: createScriptedModel(getDemoScript) });
  const session = await startSession(server, { tamper });
  await session.send("one");
  const first = session.threadId;
  await session.open();
  await session.send("two");
  await (await connect(server.openTransport())).runTurn(first, "clean");
  await session.list();
  await session.close();
  return [renderSession(session, first), renderSession(session)];
}

test("with two threads the warning shows in the right one", async () => {
  const [first, second] = await triggerGuardianInFirstThread();
  expect(first.match(/Guardian: Automatic review denied 3 commands/g)).toHaveLength(1);
  expect(second).toContain("you: two");
  expect(second).not.toContain("Guardian");
});

test("a warning with an invalid thread id shows in none", async () => {
  const invalidIds = ["", "no-such-thread", "__proto__", 7, null, undefined, {}];
  const replaceThreadId = (message) =>
    invalidIds.map((threadId) => ({ ...message, params: { ...message.params, threadId } }));
  const screens = await triggerGuardianInFirstThread(
    rewriteMessages((message) => (message.method === "guardianWarning" ? replaceThreadId(message) : [message])),
  );
  expect(screens[0]).toContain("The turn ended: interrupted.");
  expect(screens.join("\n")).not.toContain("Automatic review");
});

test("a warning without a thread is about the server", () => {
  const screen = setThreadRows(emptyScreen, "a");
  const warn = (threadId) => reduce(screen, { method: "warning", params: { threadId, message: "Low disk." } });
  expect(warn(null)).toEqual({ ...screen, notices: ["Low disk."] });
  expect(warn("")).toBe(screen);
});
