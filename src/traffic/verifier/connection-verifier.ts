import type { Program, Side } from "../../ir/program.js";
import type { DecodedFrame } from "../../ir/wire-binding.js";
import { getOperationIndex } from "../message-index.js";
import type { Coverage, TraceEntry, TraceObserver } from "../trace.js";
import { OptInCheck } from "./checks/opt-in.js";
import { PairingCheck } from "./checks/pairing.js";
import { SchemaCheck } from "./checks/schema.js";
import { UnknownMethodCheck } from "./checks/unknown-method.js";
import { createMonitors } from "./monitors/create-monitors.js";
import type { Monitor } from "./monitors/monitor.js";
import type { PromiseReporter } from "./promise-reporter.js";
import { createRoute, type Route } from "./routes.js";
import type { SelectorHandler } from "./selectors.js";

/** Verifies the messages of one connection against a program's promises and the built-in checks. */
export class ConnectionVerifier {
  readonly #program: Program;
  readonly #schemaCheck: SchemaCheck;
  readonly #unknownMethodCheck: UnknownMethodCheck;
  readonly #pairingCheck: PairingCheck;
  readonly #optInCheck: OptInCheck | undefined;
  readonly #monitors: Monitor[];
  readonly #reporters: PromiseReporter[];
  readonly #handlers: SelectorHandler[];
  /** A route is created when its name first occurs. */
  readonly #routes = { client: new Map<string, Route>(), server: new Map<string, Route>() };
  #messageCount = 0;

  constructor(program: Program, observer: TraceObserver) {
    this.#program = program;
    this.#schemaCheck = new SchemaCheck(program, observer);
    this.#unknownMethodCheck = new UnknownMethodCheck(program, observer);
    this.#pairingCheck = new PairingCheck(program, observer);
    this.#optInCheck = program.wire.optIn && new OptInCheck(program, observer);
    const { monitors, reporters } = createMonitors(program, observer);
    this.#monitors = monitors;
    this.#reporters = reporters;
    this.#handlers = monitors.flatMap(({ handlers }) => handlers).toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0));
  }

  /** Checks the next message of the connection. */
  checkEntry(entry: TraceEntry): void {
    this.#messageCount++;
    const frame = this.#program.binding.decodeFrame(entry.message);
    if (frame.role === "response") this.#checkResponse(entry, frame);
    else this.#checkCall(entry, frame);
  }

  /** Reports what is still open. Call it once, when the connection has ended. */
  finish(): Coverage {
    for (const monitor of this.#monitors) monitor.finish?.();
    this.#pairingCheck.finish();

    const exerciseCounts = new Map(this.#reporters.map(({ promise, exerciseCount }) => [promise.name, exerciseCount]));
    for (const check of [this.#schemaCheck, this.#unknownMethodCheck, this.#pairingCheck, this.#optInCheck]) {
      if (check) exerciseCounts.set(check.code, check.exerciseCount);
    }
    const getSeenNames = (side: Side) => new Set(this.#routes[side].values().map(({ operation }) => operation.name));
    const seenNames = { client: getSeenNames("client"), server: getSeenNames("server") };
    return { messageCount: this.#messageCount, exerciseCounts, seenNames };
  }

  #checkCall(entry: TraceEntry, frame: DecodedFrame): void {
    const { name } = frame;
    let route: Route | undefined;
    if (typeof name === "string") {
      this.#unknownMethodCheck.exerciseCount++;
      route = this.#routes[entry.from].get(name) ?? this.#addRoute(entry.from, name);
      if (!route) this.#unknownMethodCheck.reportUnknownName(entry, name);
    }
    const errorPath = this.#schemaCheck.checkCall(entry, frame, route);
    if (frame.role === "request" || route?.validateOutput) {
      this.#pairingCheck.addRequest(entry, frame, route, errorPath === undefined);
    }
    if (route) for (const step of route.callSteps) step(entry.message, entry, errorPath);
  }

  #checkResponse(entry: TraceEntry, frame: DecodedFrame): void {
    const request = this.#pairingCheck.resolveRequest(entry, frame.id);
    const errorPath = this.#schemaCheck.checkResponse(entry, frame, request?.route);
    if (!request) return this.#pairingCheck.checkUnpairedResponse(entry, frame.id, errorPath === undefined);
    if (!request.route?.responseSteps.length) return;
    const view = this.#program.binding.createResponseView(entry.message, request.input);
    for (const step of request.route.responseSteps) step(view, entry, errorPath);
  }

  #addRoute(sender: Side, name: string): Route | undefined {
    const operation = getOperationIndex(this.#program)[sender].get(name);
    if (!operation) return undefined;
    const route = createRoute(this.#program, operation, this.#handlers);
    route.callSteps.push(...this.#pairingCheck.createCancellationSteps(operation));
    this.#optInCheck?.addSteps(route);
    this.#routes[sender].set(name, route);
    return route;
  }
}
