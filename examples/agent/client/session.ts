import { createClient, type ServerNotification, type Thread } from "../../../generated/typescript/index.js";
import { formatError, isServerLost, type Phase } from "./errors.js";
import { emptyScreen, reduce, type Screen, addHistory, addNotice, setThreadRows } from "./screen.js";
import type { Server } from "./servers.js";

/** The servers and callbacks that a `Session` uses. */
export interface SessionOptions {
  daemon(): Server;
  embedded(): Server;
  /** Asks the user to approve `command`. `signal` aborts when the server withdraws the request. */
  approve(command: string, signal: AbortSignal): Promise<boolean>;
  onChange?(): void;
  /** The maximum time without progress from a server. 15 seconds by default. */
  timeoutMs?: number;
}

/** Keeps the screen in sync with a server, and shows each error as a notice. */
export class Session {
  screen = emptyScreen;
  threads: Thread[] = [];
  threadId = "";
  readonly #options: SessionOptions;
  readonly #timeoutMs: number;
  #server: Server;
  #client;
  #phase: Phase = "handshake";
  #turn: { threadId: string; turnId: string } | undefined;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.#timeoutMs = options.timeoutMs ?? 15_000;
    this.#server = options.daemon();
    this.#client = this.#connect();
  }

  start = () => this.#runWithFallback(() => this.#handshake());

  list = () => this.#runWithFallback(() => this.#listThreads());

  /** Shows a stored thread or, without an id, an empty one. */
  open = (threadId = "") => this.#runWithFallback(() => this.#openThread(threadId));

  /** Resolves when the turn has ended. */
  send = (text: string) =>
    this.#runWithFallback(async () => {
      if (!this.threadId) await this.#openThread((await this.#client.request("thread/start", {})).thread.id);
      const { threadId } = this;
      const controller = new AbortController();
      const ended = this.#client.until("turn/completed", {
        where: (params) => params.threadId === threadId,
        idleMs: this.#timeoutMs,
        signal: controller.signal,
      });
      const started = this.#client.request("turn/start", { threadId, text }).then(({ turn }) => {
        this.#turn = { threadId, turnId: turn.id };
      });
      await Promise.all([started, ended]).finally(() => {
        controller.abort();
        this.#turn = undefined;
      });
    });

  /** Returns false if no turn is running. `send` reports any failure, since it waits on the same connection. */
  interrupt(): boolean {
    if (this.#turn) this.#client.request("turn/interrupt", this.#turn).catch(() => {});
    return this.#turn !== undefined;
  }

  async close() {
    this.#phase = "closing";
    await this.#client.close({ timeoutMs: this.#timeoutMs }).catch((error) => this.#showError(error));
    await this.#server.stop();
  }

  #connect() {
    const applyNotification = (_: unknown, message: ServerNotification) =>
      this.#setScreen(reduce(this.screen, message));
    return createClient(this.#server.transport, {
      timeoutMs: this.#timeoutMs,
      onInvalid: () => this.#setScreen(addNotice(this.screen, `The ${this.#server.name} sent an invalid message.`)),
      ignore: ["thread/started", "turn/started", "serverRequest/resolved", "heartbeat"],
      handlers: {
        "item/started": applyNotification,
        "item/completed": applyNotification,
        "item/agentMessage/delta": applyNotification,
        "item/commandExecution/outputDelta": applyNotification,
        "turn/completed": applyNotification,
        warning: applyNotification,
        guardianWarning: applyNotification,
        "item/commandExecution/requestApproval": async ({ command }, { signal }) => ({
          decision: (await this.#options.approve(command, signal)) ? "accept" : "decline",
        }),
      },
    });
  }

  async #handshake() {
    this.#phase = "handshake";
    await this.#client.request("initialize", { clientName: "terminal" });
    await this.#client.notify("initialized");
    this.#phase = "work";
    await this.#listThreads();
  }

  async #listThreads() {
    this.threads = (await this.#client.request("thread/list", { limit: 9 })).threads;
  }

  async #openThread(threadId: string) {
    // The thread is opened first, since its notifications can be handled before the result is.
    this.#setScreen(setThreadRows(this.screen, threadId));
    const history = threadId ? (await this.#client.request("thread/resume", { threadId })).turns : [];
    this.threadId = threadId;
    this.#setScreen(addHistory(this.screen, threadId, history));
  }

  /** Runs `action`, and replaces a lost server with an embedded one. It does not retry, since the action may have run. */
  async #runWithFallback(action: () => Promise<void>) {
    try {
      await action();
    } catch (error) {
      if (this.#phase === "closing") return;
      this.#showError(error);
      if (isServerLost(error)) await this.#fallBack();
    }
  }

  async #fallBack() {
    this.#client.close({ timeoutMs: this.#timeoutMs }).catch(() => {});
    await this.#server.stop();
    this.#server = this.#options.embedded();
    this.#client = this.#connect();
    await this.#handshake();
    this.#setScreen(addNotice(this.screen, "Now using an embedded server, with the same threads."));
    await this.#openThread(this.threadId);
  }

  #showError(error: unknown) {
    this.#setScreen(addNotice(this.screen, formatError(error, this.#server.name, this.#phase)));
  }

  #setScreen(screen: Screen) {
    this.screen = screen;
    this.#options.onChange?.();
  }
}
