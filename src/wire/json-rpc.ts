import type { Operation } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import {
  type CallParts,
  type DecodedFrame,
  type FrameCodec,
  type FrameLayout,
  isRequestId,
  type WireBinding,
} from "../ir/wire-binding.js";
import { isRecord, type Json, type JsonObject } from "../json-schema/json.js";
import type { Schema } from "../json-schema/schema.js";
import type { ValidationError } from "../runtime/errors.js";

const idSchema: Schema = { type: ["string", "integer"], requestId: true };
const errorSchema: Schema = {
  type: "object",
  properties: { code: { type: "integer" }, message: { type: "string" }, data: true },
};

/** Reads and writes the frames of JSON-RPC 2.0, with or without its `jsonrpc` member. */
export class JsonRpcCodec implements FrameCodec {
  readonly layout: FrameLayout;

  constructor(hasVersionMember: boolean) {
    const constants = hasVersionMember ? { jsonrpc: "2.0" } : {};
    this.layout = { name: "method", input: "params", id: "id", output: "result", error: "error", constants };
  }

  isFrame(value: JsonObject): boolean {
    if ("method" in value || "result" in value) return true;
    // Without an `id`, only its `code` distinguishes an error response from a log line.
    return "error" in value && ("id" in value || (isRecord(value["error"]) && "code" in value["error"]));
  }

  decodeFrame({ method, id, params, result, error }: JsonObject): DecodedFrame {
    const callRole = id === undefined ? "notification" : "request";
    const role = method === undefined ? "response" : callRole;
    return { role, name: method, id, input: params, output: result, error };
  }

  encodeCall({ name, input, id }: CallParts, { jsonrpc }: JsonObject): JsonObject {
    return { ...(jsonrpc !== undefined && { jsonrpc }), ...(id !== undefined && { id }), method: name, params: input };
  }

  findResponseError(response: JsonObject, isOpaque: (value: Json | undefined) => boolean): ValidationError | undefined {
    const { jsonrpc, id, result, error } = response;
    if (result === undefined && error === undefined) return { path: "", message: "has no method, result or error" };
    if (result !== undefined && error !== undefined) return { path: "", message: "has both a result and an error" };
    if (id === undefined && error === undefined) return { path: "/id", message: "is required" };
    const isUnpairedError = error !== undefined && (id === undefined || id === null);
    if (!isRequestId(id) && !isUnpairedError) return { path: "/id", message: "must be string or number" };
    if ("jsonrpc" in this.layout.constants && jsonrpc !== "2.0") return { path: "/jsonrpc", message: 'must be "2.0"' };

    if (error === undefined || isOpaque(error)) return undefined;
    if (!isRecord(error)) return { path: "/error", message: "must be object" };
    const { code, message } = error;
    if (!Number.isInteger(code) && !isOpaque(code)) return { path: "/error/code", message: "must be integer" };
    return typeof message === "string" ? undefined : { path: "/error/message", message: "must be string" };
  }

  createResponseView(response: JsonObject, input: Json | undefined): JsonObject {
    return { ...response, params: input } as JsonObject;
  }
}

/** Maps the operations of a program to JSON-RPC frames. */
export class JsonRpcBinding extends JsonRpcCodec implements WireBinding {
  readonly #frameTypes = new WeakMap<Operation, TypeReference>();
  readonly #responseTypes = new WeakMap<Operation, TypeReference>();
  readonly #constantSchemas = Object.entries(this.layout.constants).map(([key, value]) => ({
    key,
    schema: { const: value } as Schema,
  }));

  constructor(
    hasVersionMember: boolean,
    readonly envelope: TypeReference,
  ) {
    super(hasVersionMember);
  }

  getFrameType(operation: Operation): TypeReference {
    return this.#frameTypes.getOrInsertComputed(operation, () =>
      this.envelope.graph.getReference(this.#createFrameSchema(operation), operation.source),
    );
  }

  getResponseType(request: Operation): TypeReference {
    return this.#responseTypes.getOrInsertComputed(request, ({ input, output, source }) => {
      const result = output?.schema ?? true;
      const properties = { id: idSchema, result, error: errorSchema, ...(input && { params: input.schema }) };
      return this.envelope.graph.getReference({ type: "object", properties }, source);
    });
  }

  normalizeCall({ name, isInputRequired }: Operation, frame: JsonObject): JsonObject {
    const hasOptionalNull = frame["params"] === null && !isInputRequired;
    if (frame["method"] === name && !hasOptionalNull) return frame;
    const normalized: JsonObject = { ...frame, method: name };
    if (hasOptionalNull) delete normalized["params"];
    return normalized;
  }

  #createFrameSchema({ kind, name, input, isInputRequired }: Operation): Schema {
    const members = this.#constantSchemas.map((constant) => ({ ...constant, required: true }));
    if (kind === "request") members.push({ key: "id", schema: idSchema, required: true });
    members.push({ key: "method", schema: { const: name }, required: true });
    if (input) members.push({ key: "params", schema: input.schema, required: isInputRequired });
    const { target } = this.envelope;
    for (const field of target.kind === "object" ? target.fields.values() : []) {
      members.push({ key: field.name, schema: field.type.schema, required: field.required });
    }
    return {
      type: "object",
      properties: Object.fromEntries(members.map(({ key, schema }) => [key, schema])),
      required: members.filter(({ required }) => required).map(({ key }) => key),
    };
  }
}
