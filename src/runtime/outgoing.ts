import type { Decoded } from "./decoding.js";
import { type Decode, type Dialect, type Notification, omitParams, prefixResultPaths } from "./json-rpc.js";
import { toJsonValue } from "./json-value.js";
import { InvalidMessageError } from "./rpc-errors.js";

/** A sender must write valid values even where a reader is lenient. */
const strictOptions = { strict: true };

/** Returns `message` as the JSON value to send. Throws `InvalidMessageError` if `decode` rejects that value. */
export function prepareMessage<Message extends Notification>(message: Message, decode: Decode<unknown>): Message {
  const subject = `The outgoing message "${message.method}"`;
  const value = toJsonValue(message, subject) as Message;
  const decoded = decode(value, strictOptions);
  if (decoded.kind === "ok") return value;
  if (decoded.kind === "unknown") {
    throw new InvalidMessageError([{ path: "/method", message: "is not declared for this kind of message" }], subject);
  }
  if (value.params === null && decode(omitParams(value), strictOptions).kind === "ok") return omitParams(value);
  throw new InvalidMessageError(decoded.errors, subject);
}

/** Returns a handler's `result` as the JSON value to send. Throws `InvalidMessageError` if it is invalid. */
export function prepareResult({ decodeOwnResult }: Dialect, method: string, result: unknown): unknown {
  const subject = `The result of the handler for "${method}"`;
  const value = toJsonValue(result ?? null, subject, "/result");
  const decoded: Decoded<unknown> =
    value === undefined
      ? { kind: "invalid", errors: [{ path: "", message: `must be a JSON value, not a ${typeof result}` }] }
      : decodeOwnResult(method, value, strictOptions);
  if (decoded.kind !== "invalid") return value;
  if (value === null && decodeOwnResult(method, {}, strictOptions).kind === "ok") return {};
  throw new InvalidMessageError(prefixResultPaths(decoded.errors), subject);
}

/** Throws `InvalidMessageError` unless `msg`, the payload of an event with its `type`, is valid as JSON. */
export function validateEvent(msg: { type: string }, decode: Decode<unknown>): void {
  const subject = `The event "${msg.type}"`;
  const decoded = decode(toJsonValue(msg, subject), strictOptions);
  if (decoded.kind === "invalid") throw new InvalidMessageError(decoded.errors, subject);
}
