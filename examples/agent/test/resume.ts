import { expect } from "vitest";
import { createScriptedModel } from "../server/model.js";
import { connect, startServer } from "./support.js";

/** The fields of a turn that was running when its server stopped. */
export const cutShort = { status: "interrupted", cutShort: true, error: "The server stopped before this turn ended." };

/** Resumes the thread on a new server, and checks that another turn leaves the earlier turns unchanged. */
export async function resumeThread({ home, threadId }) {
  const server = startServer({ home, model: createScriptedModel([{ say: "Hello.", outcome: "final_answer" }]) });
  const { client, runTurn } = await connect(server.openTransport());
  const { turns } = await client.request("thread/resume", { threadId });
  const next = await runTurn(threadId, "go on");
  expect(next.status).toBe("completed");
  const later = await client.request("thread/resume", { threadId });
  expect(later.turns).toEqual([...turns, { turn: next, items: [expect.anything(), expect.anything()] }]);
  return turns;
}
