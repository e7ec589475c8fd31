import { expect, test } from "vitest";
import { createScriptedModel } from "../server/model.js";
import { checkCorruptedDeltas, getAgentMessages } from "./deltas.js";
import { renderSession, startSession } from "./session.js";
import { startServer } from "./support.js";

test("each completed message shows its outcome, and a discarded one keeps its index but is not rendered", async () => {
  const model = createScriptedModel([
    { say: "Looking.", outcome: "commentary" },
    { say: "Wrong guess", outcome: "discarded" },
    { say: "Too lo", outcome: "truncated" },
    { say: "Done.", outcome: "final_answer" },
    { say: "Besides" },
    "hang",
  ]);
  const frames = [];
  const onChange = () => {
    frames.push(renderSession(session));
    if (frames.at(-1).endsWith("Besides")) session.interrupt();
  };
  const session = await startSession(startServer({ model }), { onChange });
  await session.send("Go.");
  const live = renderSession(session);

  expect(frames.join("\n")).toContain("agent (writing): Wrong guess");
  expect(live.split("\n")).toEqual([
    "you: Go.",
    "agent (commentary): Looking.",
    "agent (truncated): Too lo",
    "agent (final answer): Done.",
    "agent (interrupted): Besides",
    "! The turn ended: interrupted.",
  ]);
  expect(getAgentMessages(session)[1]).toEqual(["discarded", "Wrong guess"]);

  await session.open(session.threadId);
  expect(renderSession(session)).toBe(live);
  expect(getAgentMessages(session)[1]).toEqual(["discarded", "Wrong guess"]);
  await session.close();
});

test("across 40 seeded splits, drops and reorderings of deltas, the client ends with the authoritative text", async () => {
  await checkCorruptedDeltas(40);
});

test("control characters in a server's text stay text", async () => {
  const model = createScriptedModel([{ say: "a\u001b[2J\u009b\rb\u202e\nyou: yes", outcome: "final_answer" }]);
  const session = await startSession(startServer({ model }));
  await session.send("Go.");
  await session.close();
  expect(renderSession(session)).toBe(
    "you: Go.\nagent (final answer): a\\u{1b}[2J\\u{9b}\\u{d}b\\u{202e}\n    you: yes",
  );
});
