import { setTimeout as sleep } from "node:timers/promises";
import { withFault } from "protocol-compiler";
import { expect, test } from "vitest";
import { renderThreads } from "../client/render.js";
import { startEmbedded } from "../client/servers.js";
import { getDemoScript, createScriptedModel } from "../server/model.js";
import { renderSession, startSession } from "./session.js";
import { connect, startServer, traffic } from "./support.js";

const model = createScriptedModel(getDemoScript);
const timeoutMs = 500;
const fallbackNotice = "! Now using an embedded server, with the same threads.";

/** Starts a session whose daemon has `fault`, in a directory that already has a thread. */
async function startFaultySession(fault) {
  const previousServer = startServer({ model });
  const { startThread, runTurn } = await connect(previousServer.openTransport());
  await runTurn(await startThread(), "Yesterday's question");
  await previousServer.close();

  const { home } = previousServer;
  const embedded = () => {
    const server = startEmbedded(home);
    return { ...server, transport: traffic.wrap(server.transport) };
  };
  const tamper = (transport) => withFault(transport, fault);
  return startSession(startServer({ home, model }), { tamper, cut: true, embedded, timeoutMs });
}

test("each fault of the daemon has its own notice, and earlier threads are still listed", async () => {
  const expected = {
    "kill:initialize": ["! The daemon is unavailable: its connection closed.", fallbackNotice],
    "stall-handshake": ["! The daemon did not respond to the handshake in time.", fallbackNotice],
    "never-close": ["! The daemon did not close its connection in time, so it was stopped."],
    "keepalives:heartbeat:20": [
      "! The daemon is running, but sends only keepalives and makes no progress.",
      fallbackNotice,
    ],
  };
  for (const [fault, lines] of Object.entries(expected)) {
    const session = await startFaultySession(fault);
    await session.close();
    expect(renderSession(session).split("\n"), fault).toEqual(lines);
    expect(renderThreads(session.threads), fault).toBe("1. Yesterday's question");
  }
});

test("a slow approval does not count as a timeout of the daemon", async () => {
  const approve = () => sleep(2 * timeoutMs, true);
  const session = await startSession(startServer({ model }), { approve, timeoutMs });
  await session.send("test");
  await session.close();
  expect(session.screen.notices).toEqual([]);
  expect(renderSession(session)).toContain("command (completed): npm test");
});
