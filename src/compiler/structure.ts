import { mapValues } from "../json-schema/json.js";
import { breakTargets, pairings, targets } from "../ir/program.js";
import type { SchemaObject } from "../json-schema/schema.js";
import {
  anyBody,
  anySchema,
  booleanSchema,
  type KeySchemas,
  keywords,
  createListSchema,
  createMapSchema,
  commonAnnotations,
  stringSchema,
} from "./keywords.js";
import {
  uniqueStrings,
  makeNullable,
  createRecordSchema,
  createSectionSchema,
  nonEmptyString,
  withStringForm,
} from "./structure-parts.js";
import { trafficKeys } from "./structure-promises.js";

const createMessagesSchema = (keys: KeySchemas) =>
  createSectionSchema(makeNullable(createRecordSchema({ ...keys, ...commonMessageKeys })));

const commonMessageKeys: KeySchemas = {
  ...commonAnnotations,
  examples: [{ type: "array" }, "Valid values of the payload or params."],
  aliases: [uniqueStrings, "Other names, read but never written."],
  tags: [uniqueStrings, "The classes it belongs to, from the top-level tags."],
  catalog: [stringSchema, "The catalog it belongs to."],
};

const projection = createRecordSchema(
  {
    to: [withStringForm({ ...uniqueStrings, minItems: 1 }), "The wire messages that the event becomes."],
    set: [
      createMapSchema(withStringForm(createRecordSchema({ const: [{}, "A fixed value."] }, "const"))),
      "The source of each wire field: a path under event, payload or context, or a constant.",
    ],
    drop: [uniqueStrings, "Payload fields left off the wire on purpose."],
    manual: [booleanSchema, "A function of yours does the projecting."],
  },
  "to",
);

const event: KeySchemas = {
  payload: [anyBody, "The fields that stand beside type."],
  persistence: [{ enum: ["durable", "transient", "manual", "todo"] }, "Whether the event is stored."],
  projection: [
    { ...withStringForm(projection), examples: ["none"] },
    "How it reaches the wire: a message's name, none, or a map.",
  ],
};

const params: KeySchemas = {
  params: [anyBody, "A type or a map of fields."],
  "params?": [anyBody, "Params that may be absent."],
};

const scope: KeySchemas = {
  scope: [
    {
      ...withStringForm({ ...createMapSchema(nonEmptyString), minProperties: 1, maxProperties: 1 }),
      examples: ["global"],
    },
    "Where a client routes it: a scope, global, or a scope with its own key path.",
  ],
};

const cancellation: KeySchemas = {
  message: [stringSchema, "The message that cancels the request."],
  id: [nonEmptyString, "The path of the request's id in that message."],
};

const errorCode: KeySchemas[string] = [
  { type: "integer" },
  "If set, a cancelled request still gets a response: its result, or an error with this code.",
];

const request: KeySchemas = {
  ...params,
  result: [anyBody, "A type or a map of fields."],
  withdrawnBy: [
    createRecordSchema({ ...cancellation, errorCode }, "message", "id"),
    "The message with which the sender cancels this request.",
  ],
  cancelledBy: [
    createRecordSchema(cancellation, "message", "id"),
    "The message with which the receiver ends this request without a response.",
  ],
};

const timeout = createRecordSchema(
  {
    // A timer set for longer than this fires at once.
    timeoutMs: [{ type: "integer", minimum: 1, maximum: 2 ** 31 - 1 }, "How long to wait."],
    otherwise: [{}, "The result to assume after that."],
  },
  "timeoutMs",
  "otherwise",
);
const wait: KeySchemas = {
  wait: [withStringForm(timeout, ["block", "suspend"]), "What the server does until the client responds."],
};

const wire: KeySchemas = {
  jsonrpc: [booleanSchema, 'Send and expect "jsonrpc": "2.0". The default is true.'],
  envelope: [anyBody, "Members beside method and params."],
  optIn: [
    createRecordSchema(
      { request: [stringSchema, "A client request."], path: [nonEmptyString, "The flag inside it."] },
      "request",
      "path",
    ),
    "How a client asks for the experimental surface.",
  ],
};

const generate: KeySchemas = {
  out: [nonEmptyString, "The directory for generated files, relative to this file."],
  targets: [{ ...createListSchema({ enum: [...targets] }), uniqueItems: true }, "What to generate."],
  projections: [nonEmptyString, "Your file of manual functions, relative to this file."],
  validators: [{ enum: ["lazy", "standalone"] }, "lazy compiles on first use; standalone needs no eval."],
  experimental: [booleanSchema, "false leaves the experimental surface out of every target."],
};

const approval: KeySchemas = {
  path: [nonEmptyString, "Where the change is, as diff prints it."],
  change: [nonEmptyString, "What changed, as diff prints it."],
  breaks: [{ ...createListSchema({ enum: [...breakTargets] }), minItems: 1 }, "The parties that it may break."],
  reason: [nonEmptyString, "Why the break is intended."],
};

const compatibility: KeySchemas = {
  fail: [
    createListSchema({ enum: [...pairings] }),
    "Whose breaks are errors. The default is old-client; history always is.",
  ],
  approved: [
    makeNullable(createListSchema(createRecordSchema(approval, ...Object.keys(approval)))),
    "Intended breaks.",
  ],
};

const definition: KeySchemas = {
  format: [{ enum: [1] }, "The version of this file format."],
  name: [nonEmptyString, "The protocol's name."],
  version: [{ type: ["string", "number"] }, "The protocol's version."],
  description: [stringSchema, "What the protocol is for."],
  wire: [makeNullable(createRecordSchema(wire)), "How messages look on the wire."],
  generate: [makeNullable(createRecordSchema(generate)), "What gen writes, and where."],
  consumers: [makeNullable(createListSchema(nonEmptyString)), "Globs of the source files that use the protocol."],
  context: [anyBody, "What the listener knows when it projects an event."],
  scopes: [createSectionSchema(nonEmptyString), "For each scope, the path of the key that a client routes by."],
  tags: [createSectionSchema(makeNullable(stringSchema)), "Classes of messages, each with its meaning."],
  catalogs: [
    createSectionSchema(
      makeNullable(
        createRecordSchema({ frozen: [makeNullable(stringSchema), "The digest it is pinned to, or todo."] }),
      ),
    ),
    "Groups of messages.",
  ],
  compatibility: [makeNullable(createRecordSchema(compatibility)), "What diff and check --against let pass."],
  types: [createSectionSchema(anySchema), "Named types."],
  events: [createMessagesSchema(event), "What the engine emits."],
  serverNotifications: [createMessagesSchema({ ...params, ...scope }), "What the server tells the client."],
  clientNotifications: [createMessagesSchema(params), "What the client tells the server."],
  clientRequests: [createMessagesSchema(request), "What the client asks of the server."],
  serverRequests: [createMessagesSchema({ ...request, ...scope, ...wait }), "What the server asks of the client."],
  ...trafficKeys,
};

const outline = createRecordSchema(definition, "format", "name");
const ownKeywords = { "^x-": true };

/** An editor offers a value's `examples` as completions. */
const typeExamples = ["string", "integer", "number", "boolean", "unknown"];
const [typeKeyword, typeDescription] = keywords["type"]!;

/** Distinguishes our copy of the schema from a user's file, so it must never change. */
export const definitionSchemaNote = "Written by protocol for editors.";

/** The JSON Schema of a definition, for editors. */
export const definitionSchema: SchemaObject = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  $comment: `${definitionSchemaNote} Do not edit: protocol gen keeps it current.`,
  ...outline,
  $defs: {
    schema: {
      ...createRecordSchema({ ...keywords, type: [{ ...typeKeyword, examples: typeExamples }, typeDescription] }),
      patternProperties: ownKeywords,
      type: ["string", "boolean", "null", "object"],
      examples: typeExamples,
    },
    body: { anyOf: [anySchema, createMapSchema(anySchema)] },
  },
};

/** Accepts anything in place of a nested schema, since only the expander can distinguish one from a map of fields. */
const omitNestedSchemas = (schema: SchemaObject): SchemaObject => ({ ...schema, $defs: { schema: true, body: true } });

export const outlineSchema = omitNestedSchemas(outline);

/** A schema has two or three of the sixty keywords, so each is checked by itself. */
export const keywordSchemas = mapValues(keywords, ([value]) => omitNestedSchemas(value));

export const structureOptions = { allErrors: true, verbose: true, strictTypes: false, messages: false };
