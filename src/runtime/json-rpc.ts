import type { Decoded } from "./decoding.js";
import type { ValidationError } from "./errors.js";
import { isRecord } from "./forms.js";
import { stringifyJson } from "./json-text.js";
import { toJsonValue } from "./json-value.js";
import { InvalidMessageError, RpcError } from "./rpc-errors.js";

/** A request id as handlers see it. */
export type Id = string | number;

/** An id as it is on the wire. An integer beyond 2^53 is a `bigint`. */
export type WireId = Id | bigint;

/** A JSON-RPC message that gets no response. */
export interface Notification {
  method: string;
  params?: unknown;
}

/** A JSON-RPC message that gets a response. */
export interface Request extends Notification {
  id: Id;
}

/** The result or the error that a request settles with. */
export type Outcome = { result: unknown; error?: undefined } | { error: Error };

/** A generated decoder of messages. */
export type Decode<Message> = (value: unknown, options?: { strict?: boolean }) => Decoded<Message>;

/** A generated decoder of results. */
export type DecodeResult = (method: string, value: unknown, options?: { strict?: boolean }) => Decoded<unknown>;

/** The decoders of one side. Those named `Own` validate what this side sends. */
export interface Dialect {
  jsonrpc: boolean;
  decodeNotification: Decode<Notification>;
  decodeRequest: Decode<Request>;
  /** For the results of this side's requests. */
  decodeResult: DecodeResult;
  decodeOwnNotification: Decode<Notification>;
  decodeOwnRequest: Decode<Request>;
  /** For the results of this side's handlers. */
  decodeOwnResult: DecodeResult;
}

/** Whether `value` can be a request id. */
export const isId = (value: unknown): value is WireId =>
  typeof value === "string" || Number.isFinite(value) || typeof value === "bigint";

/** Whether a value is a response. An `id` without `method` and `params` is one, even if it lacks a result. */
export function isResponse(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value) || value["method"] !== undefined) return false;
  return "result" in value || "error" in value || ("id" in value && !("params" in value));
}

/** Returns a copy of `message` without `params`. */
export function omitParams<Message extends Notification>(message: Message): Message {
  const copy = { ...message };
  delete copy.params;
  return copy;
}

/** Decodes an incoming message. `params: null` is read as absent unless the method requires params. */
export function decodeIncoming(message: Notification, decode: Decode<Notification>): Decoded<Notification> {
  const withoutParams = message.params === null ? decode(omitParams(message)) : undefined;
  return withoutParams?.kind === "ok" ? withoutParams : decode(message);
}

/** Makes the paths of a result's errors relative to its response. */
export const prefixResultPaths = (errors: ValidationError[]): ValidationError[] =>
  errors.map(({ path, message }) => ({ path: `/result${path}`, message }));

const versionError = { path: "/jsonrpc", message: 'must be "2.0"' };

/** Returns why `value` is neither a request nor a notification, regardless of its method. */
export function findFramingError(value: unknown, jsonrpc: boolean): ValidationError | undefined {
  if (!isRecord(value)) return { path: "", message: "must be object" };
  if (jsonrpc && value["jsonrpc"] !== "2.0") return versionError;
  if (typeof value["method"] !== "string") return { path: "/method", message: "must be string" };
  if (value["id"] !== undefined && !isId(value["id"])) return { path: "/id", message: "must be string or number" };
  return undefined;
}

/** Decodes a response to `method` into a valid result, an `RpcError` or an `InvalidMessageError`. */
export function decodeResponse(dialect: Dialect, method: string, response: Record<string, unknown>): Outcome {
  const { jsonrpc, result, error } = response;
  const createInvalidOutcome = (...errors: ValidationError[]) => ({
    error: new InvalidMessageError(errors, `The response to "${method}"`),
  });
  if (dialect.jsonrpc && jsonrpc !== "2.0") return createInvalidOutcome(versionError);
  if (error !== undefined && error !== null) {
    return isRecord(error) && typeof error["code"] === "number" && typeof error["message"] === "string"
      ? { error: new RpcError(error["code"], error["message"], error["data"]) }
      : createInvalidOutcome({ path: "/error", message: "must have a code and a message" });
  }
  if (result === undefined) return createInvalidOutcome({ path: "/result", message: "is required" });
  const decoded = dialect.decodeResult(method, result);
  if (decoded.kind === "ok") return { result: decoded.message };
  if (decoded.kind === "unknown") return { result };
  const emptyResult = result === null ? dialect.decodeResult(method, {}) : undefined;
  return emptyResult?.kind === "ok"
    ? { result: emptyResult.message }
    : createInvalidOutcome(...prefixResultPaths(decoded.errors));
}

const serializeHeader = (jsonrpc: boolean, id: WireId | null) =>
  `{${jsonrpc ? '"jsonrpc":"2.0",' : ""}"id":${typeof id === "string" ? JSON.stringify(id) : id}`;

/** Serializes a response. `result` must be a JSON value. */
export const serializeResult = (jsonrpc: boolean, id: WireId, result: unknown): string =>
  `${serializeHeader(jsonrpc, id)},"result":${stringifyJson(result)}}`;

/** Serializes an error response. Throws `InvalidMessageError` if JSON cannot represent `data`. */
export function serializeError(jsonrpc: boolean, id: WireId | null, { code, message, data }: RpcError): string {
  const error = toJsonValue({ code, message, data }, "The error response", "/error");
  return `${serializeHeader(jsonrpc, id)},"error":${stringifyJson(error)}}`;
}

/** Whether `await` would wait for `value`. */
export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
