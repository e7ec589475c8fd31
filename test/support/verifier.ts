import { ConnectionVerifier } from "../../src/traffic/verifier/connection-verifier.js";
import { compileProgram } from "./definition.js";

/** A program with each kind of promise, and a metric. */
export const agent = compileProgram(`
  wire: { jsonrpc: false }
  serverNotifications:
    turn/started: { params: { turn: string }, aliases: [turn/begun] }
    turn/completed: { params: { turn: string, status: { enum: [done, interrupted] } } }
    item/started: { params: { turn: string, item: string } }
    item/delta: { params: { turn: string, item: string, text: string } }
    item/completed: { params: { turn: string, item: string, text: string, ok: boolean } }
    resolved: { params: { request: integer } }
  clientRequests:
    start: { params: { turn: string }, result: { count: integer } }
  serverRequests:
    approve: { result: {}, wait: block, withdrawnBy: { message: resolved, id: params.request } }
  promises:
    items:
      says: Items end inside their turn.
      lifecycle:
        within: turns
        open: { message: item/started, key: [params.turn, params.item] }
        during: [{ message: item/delta, key: [params.turn, params.item] }]
        close: { message: item/completed, key: [params.turn, params.item] }
    turns:
      says: Turns end.
      lifecycle:
        open: { message: turn/started, key: [params.turn] }
        during: [{ message: [item/started, item/completed], key: [params.turn] }]
        close: { message: turn/completed, key: [params.turn] }
    text:
      says: Text adds up.
      reconcile:
        delta: { message: item/delta, key: [params.item], text: params.text }
        final: { message: item/completed, where: { params.ok: true }, key: [params.item], text: params.text }
    stops:
      says: An interrupted turn is not started again.
      never:
        after: { message: turn/completed, where: { params.status: interrupted }, key: [params.turn] }
        then: { response: start, key: [params.turn] }
    resolves:
      says: Every approval request is resolved.
      eventually:
        after: { message: approve, key: [id] }
        then: { message: resolved, key: [params.request] }
        withinMs: 100
  metrics:
    first-delta:
      from: { message: item/started, key: [params.item] }
      to: { message: item/delta, key: [params.item] }
`);

export const fromServer = (message) => ({ from: "server", message });
export const fromClient = (message) => ({ from: "client", message });
export const createNotification = (method, params) => fromServer({ method, params });
export const createTurnStarted = (id = "t") => createNotification("turn/started", { turn: id });
export const createTurnCompleted = (id = "t", status = "done") =>
  createNotification("turn/completed", { turn: id, status });
export const createItemStarted = (id = "i", turnId = "t") =>
  createNotification("item/started", { turn: turnId, item: id });
export const createDelta = (text, id = "i", turnId = "t") =>
  createNotification("item/delta", { turn: turnId, item: id, text });
export const createItemCompleted = (text = "", id = "i", turnId = "t", ok = true) =>
  createNotification("item/completed", { turn: turnId, item: id, text, ok });
export const createStartRequest = (id, turnId = "t") => fromClient({ id, method: "start", params: { turn: turnId } });
export const createStartResponse = (id, result = { count: 1 }) => fromServer({ id, result });
export const createApprovalRequest = (id) => fromServer({ id, method: "approve" });
export const createResolved = (request) => createNotification("resolved", { request });

/** Verifies `trace` against `program`. `locations` has each violation as `code:line`. */
export function checkTrace(trace, program = agent) {
  const violations = [];
  const spans = [];
  const measurements = [];
  const verifier = new ConnectionVerifier(program, {
    onViolation: (violation) => violations.push(violation),
    onSpan: (span) => spans.push(span),
    onMeasurement: (name, durationMs) => measurements.push([name, durationMs]),
  });
  trace.forEach((entry, index) => verifier.checkEntry({ line: index + 1, t: 0, ...entry }));
  const coverage = verifier.finish();
  const locations = violations.map(({ code, line }) => `${code}:${line}`).toSorted();
  return { locations, violations, spans, measurements, coverage };
}
