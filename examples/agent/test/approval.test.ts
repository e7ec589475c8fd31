import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createScriptedModel } from "../server/model.js";
import { connect, startServer } from "./support.js";

const APPROVAL_TIMEOUT_MS = 60_000;

/** Intercepts the client's response, so that the test can deliver it after the request is withdrawn. */
function interceptResponse(transport) {
  let resolveResponse;
  const intercepted = new Promise((resolve) => (resolveResponse = resolve));
  const send = async (text) => ("result" in JSON.parse(text) ? resolveResponse(text) : transport.send(text));
  return {
    intercepted,
    transport: { listen: (receiver) => transport.listen(receiver), close: () => transport.close(), send },
  };
}

/** Runs the actions in `order` while the server waits for an approval, and returns the commands that ran. */
async function runApprovalRace(order, { waitsBetweenActions }) {
  const executedCommands = [];
  const server = startServer({
    // The turn stays open after the command, so that a timeout alone does not end it.
    model: createScriptedModel([{ run: "deploy" }, "hang"]),
    runCommand: async (command) => ({ output: String(executedCommands.push(command)), exitCode: 0 }),
  });
  const wire = server.openTransport();
  const { intercepted, transport } = interceptResponse(wire);
  const { client, startThread } = await connect(transport);
  const threadId = await startThread();
  const { turn } = await client.request("turn/start", { threadId, text: "go" });
  const response = await intercepted;
  expect(JSON.parse(response).result).toEqual({ decision: "accept" });

  const ended = client.until("turn/completed");
  const actions = {
    approval: () => wire.send(response),
    interrupt: () => client.request("turn/interrupt", { threadId, turnId: turn.id }),
    timeout: () => vi.advanceTimersByTime(APPROVAL_TIMEOUT_MS),
  };
  // When a later request has its response, the server has read all earlier messages.
  const waitForServer = () => client.request("thread/list", {}).then(() => setImmediate());
  const pending = [];
  for (const name of order) {
    pending.push(actions[name]());
    if (waitsBetweenActions) await waitForServer();
  }
  await Promise.all(pending);
  expect((await ended).turn.status).toBe("interrupted");
  await waitForServer();
  return executedCommands;
}

test("a late approval never runs the command, in any order of approval, interrupt and timeout", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  for (const [order, expected] of [
    [["approval", "interrupt", "timeout"], ["deploy"]],
    [["approval", "timeout", "interrupt"], ["deploy"]],
    [["interrupt", "approval", "timeout"], []],
    [["interrupt", "timeout", "approval"], []],
    [["timeout", "approval", "interrupt"], []],
    [["timeout", "interrupt", "approval"], []],
  ]) {
    expect(await runApprovalRace(order, { waitsBetweenActions: true }), order.join(", ")).toEqual(expected);
    if (order[0] === "approval") continue;
    expect(await runApprovalRace(order, { waitsBetweenActions: false }), `${order.join(", ")}, back to back`).toEqual(
      [],
    );
  }
});

test("a declined command does not run, and the turn continues", async () => {
  const runCommand = vi.fn();
  const server = startServer({ model: createScriptedModel([{ run: "deploy" }]), runCommand });
  const { startThread, runTurn } = await connect(server.openTransport(), { approve: () => ({ decision: "decline" }) });
  expect(await runTurn(await startThread(), "go")).toMatchObject({ status: "completed" });
  expect(runCommand).not.toHaveBeenCalled();
});
