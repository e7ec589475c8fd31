import { randomUUID } from "node:crypto";
import { createServer, type EventMsg, RpcError, type Transport } from "../../../generated/typescript/index.js";
import * as manual from "../projections.js";
import { type RunCommand, runTurn } from "./engine.js";
import { getPreview, rebuildTurns } from "./history.js";
import { getDemoScript, type Model, createScriptedModel } from "./model.js";
import { Store } from "./store.js";

/** The options of `createAgentServer`. */
export interface AgentOptions {
  /** The directory in which threads are stored. */
  home: string;
  model?: Model;
  runCommand?: RunCommand;
  heartbeatMs?: number;
}

const INVALID_PARAMS = -32602;

const simulateCommand: RunCommand = async (command) => ({ output: `(simulated: ${command})\n`, exitCode: 0 });

/** Creates a server that runs turns with `model` and stores their events under `home`. */
export function createAgentServer({
  home,
  model = createScriptedModel(getDemoScript, { wordDelayMs: 30 }),
  runCommand = simulateCommand,
  heartbeatMs = 5000,
}: AgentOptions) {
  const store = new Store(home);
  const running = new Map<string, { turnId: string; interrupt: AbortController; done?: Promise<void> }>();

  const server = createServer({
    manual,
    store(event, { threadId }) {
      store.append(threadId, event);
      // The thread must accept a new turn before any client learns that this one ended.
      if (event.msg.type === "turn_complete") running.delete(threadId);
    },
    onError: console.error,
    ignore: ["initialized"],
    handlers: {
      initialize: () => ({ userAgent: "agent-server/1.0.0" }),
      "thread/start": (_, { connection, afterResponse }) => {
        const thread = { id: store.create(), preview: "" };
        connection.subscribe("thread", thread.id);
        afterResponse(() => server.notify("thread/started", { thread }));
        return { thread };
      },
      "thread/resume": ({ threadId }, { connection }) => {
        requireThread(threadId);
        const events = store.read(threadId);
        connection.subscribe("thread", threadId);
        const turns = rebuildTurns(threadId, events, running.get(threadId)?.turnId);
        return { thread: { id: threadId, preview: getPreview(events) }, turns };
      },
      "thread/list": (params) => {
        const ids = store.listThreadIds().slice(0, params?.limit);
        return { threads: ids.map((id) => ({ id, preview: getPreview(store.read(id)) })) };
      },
      "turn/start": ({ threadId, text }, { connection, afterResponse }) => {
        requireThread(threadId);
        if (running.has(threadId)) throw new RpcError(INVALID_PARAMS, "A turn is already running in this thread.");
        store.removeIncompleteLine(threadId);
        connection.subscribe("thread", threadId);
        const turn = { turnId: randomUUID(), interrupt: new AbortController() };
        running.set(threadId, turn);
        afterResponse(() => {
          running.set(threadId, { ...turn, done: startTurn(threadId, turn.turnId, text, turn.interrupt.signal) });
        });
        return { turn: { id: turn.turnId, status: "inProgress" } };
      },
      "turn/interrupt": ({ threadId, turnId }) => {
        const turn = running.get(threadId);
        if (turn?.turnId === turnId) turn.interrupt.abort();
        return {};
      },
    },
  });

  /** The id becomes a file name, so only an id that the store lists is accepted. */
  function requireThread(threadId: string) {
    if (!store.listThreadIds().includes(threadId))
      throw new RpcError(INVALID_PARAMS, `There is no thread ${threadId}.`);
  }

  function startTurn(threadId: string, id: string, text: string, signal: AbortSignal) {
    const emit = (msg: EventMsg) => server.emit({ id, msg }, { threadId });
    const isApproved = async (msg: EventMsg) => {
      const [request] = await server.emit({ id, msg }, { threadId }, { signal });
      return (await request?.answer)?.decision === "accept";
    };
    return runTurn(text, { model, runCommand, emit, isApproved, signal }).catch((error) => {
      // The turn's end could not be stored, so history will show it as cut short.
      console.error(error);
      if (running.get(threadId)?.turnId === id) running.delete(threadId);
    });
  }

  const heartbeat = setInterval(() => server.notify("heartbeat", {}).catch(console.error), heartbeatMs).unref();

  return {
    accept: (transport: Transport) => server.accept(transport),
    /** Interrupts the running turns first, so that the end of each is stored. */
    async close() {
      clearInterval(heartbeat);
      for (const { interrupt } of running.values()) interrupt.abort();
      await Promise.all([...running.values()].map(({ done }) => done));
      await server.close();
    },
  };
}
