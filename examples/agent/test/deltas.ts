import * as fc from "fast-check";
import { withFault } from "protocol-compiler";
import { expect, vi } from "vitest";
import { createScriptedModel } from "../server/model.js";
import { renderSession, rewriteMessages, startSession } from "./session.js";
import { startServer } from "./support.js";

/** Returns the outcome and text of each agent message in the open thread. */
export const getAgentMessages = (session) =>
  session.screen.threads
    .get(session.threadId)
    .filter(({ type }) => type === "agentMessage")
    .map(({ outcome, text }) => [outcome, text]);

/** Splits each delta in two, then drops each part (-1) or delays it by that many messages. */
function corruptDeltas(cuts, delays) {
  let delayed = [];
  let count = 0;
  return rewriteMessages((message) => {
    const isDelta = message.method === "item/agentMessage/delta";
    if (isDelta) {
      const { delta } = message.params;
      const splitIndex = cuts[count % cuts.length];
      for (const piece of [delta.slice(0, splitIndex), delta.slice(splitIndex)]) {
        const wait = delays[count++ % delays.length];
        if (wait >= 0) delayed.push({ wait, message: { ...message, params: { ...message.params, delta: piece } } });
      }
    }
    const due = delayed.filter((each) => each.wait-- === 0 || message.method === "turn/completed");
    delayed = delayed.filter((each) => !due.includes(each));
    return [...due.map((each) => each.message), ...(isDelta ? [] : [message])];
  });
}

/** Checks, for `runCount` seeded corruptions of the deltas, that the client ends with the completed items' text. */
export async function checkCorruptedDeltas(runCount) {
  const model = createScriptedModel([
    { say: "Let me see 🙂", outcome: "commentary" },
    { say: "It is 41", outcome: "discarded" },
    { say: "It is 42, naïvely.", outcome: "final_answer" },
  ]);
  const generateIntegers = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 5, maxLength: 20 });
  // Messages 12 to 32 belong to the running turn. About half of the runs disconnect at one of them, and resume.
  const disconnectIndexes = fc.option(fc.integer({ min: 12, max: 32 }), { freq: 2 });
  const property = fc.property(
    generateIntegers(0, 5),
    generateIntegers(-1, 5),
    disconnectIndexes,
    async (cuts, delays, disconnectIndex) => {
      const server = startServer({ model });
      const tamper = (transport) =>
        corruptDeltas(cuts, delays)(disconnectIndex ? withFault(transport, `kill:${disconnectIndex}`) : transport);
      const session = await startSession(server, { tamper, cut: disconnectIndex !== null });
      await session.send("Go.");
      // The turn outlives a lost connection.
      await vi.waitUntil(() => renderSession(session).includes("final answer"), { interval: 1 });
      await session.close();
      await server.close();
      expect(session.screen.notices).toHaveLength(disconnectIndex ? 2 : 0);
      expect(getAgentMessages(session)).toEqual([
        ["commentary", "Let me see 🙂"],
        ["discarded", "It is 41"],
        ["finalAnswer", "It is 42, naïvely."],
      ]);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: runCount });
}
