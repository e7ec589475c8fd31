import type { Json, JsonObject } from "../json-schema/json.js";
import type { ValidationError } from "../runtime/errors.js";
import type { Operation } from "./program.js";
import type { TypeReference } from "./type-reference.js";

/** The members of a frame that hold each part of an operation. */
export interface FrameLayout {
  name: string;
  input: string;
  id: string;
  output: string;
  error: string;
  /** The members that have the same value in every frame. */
  constants: JsonObject;
}

/** The parts of one frame, as they were sent. They are not validated, so each may be absent or have any type. */
export interface DecodedFrame {
  /** Requests and notifications are calls. Every frame that is not a call counts as a response. */
  role: "request" | "notification" | "response";
  name: Json | undefined;
  id: Json | undefined;
  input: Json | undefined;
  output: Json | undefined;
  error: Json | undefined;
}

/** The parts of a call to encode. It is a request if it has an `id`. */
export interface CallParts {
  name: string;
  input: Json;
  id?: Json;
}

/** The part of a `WireBinding` that reads and writes frames. It needs no program. */
export interface FrameCodec {
  layout: FrameLayout;
  /** Whether `value` is a frame of this format, and not some other JSON object such as a log line. */
  isFrame(value: JsonObject): boolean;
  /** Splits `frame` into its parts. It accepts any object. */
  decodeFrame(frame: JsonObject): DecodedFrame;
  /** Returns the frame of `call`, with the constant members that `template`, a frame of the same peer, has. */
  encodeCall(call: CallParts, template: JsonObject): JsonObject;
  /** Returns the first error in the members of a response other than its output. Opaque values count as valid. */
  findResponseError(response: JsonObject, isOpaque: (value: Json | undefined) => boolean): ValidationError | undefined;
  /** Returns the value that a response selector reads: `response`, with the `input` of its request. */
  createResponseView(response: JsonObject, input: Json | undefined): JsonObject;
}

/** Maps operations to the frames of one wire format. Nothing else in the IR names a member of a frame. */
export interface WireBinding extends FrameCodec {
  /** An object type: the user's members that every request and notification has beside those of `layout`. */
  envelope: TypeReference;
  /** Returns the type of the whole frame that carries `operation`. */
  getFrameType(operation: Operation): TypeReference;
  /** Returns the type that a response selector sees: the response's members, and the input of its request. */
  getResponseType(request: Operation): TypeReference;
  /** Returns a `frame` of `operation` as peers read it: with its declared name, and without an optional null input. */
  normalizeCall(operation: Operation, frame: JsonObject): JsonObject;
}

/** A valid request id. An integer above 2^53 is a bigint. */
export type RequestId = string | number | bigint;

/** Whether `id` has a type that a request id can have. */
export const isRequestId = (id: unknown): id is RequestId =>
  typeof id === "string" || typeof id === "number" || typeof id === "bigint";
