import type { SchemaObject } from "../json-schema/schema.js";
import { type KeySchemas, createListSchema, createMapSchema } from "./keywords.js";
import {
  uniqueStrings,
  makeNullable,
  createRecordSchema,
  createSectionSchema,
  nonEmptyString,
  withStringForm,
} from "./structure-parts.js";

const scalar: SchemaObject = { type: ["string", "number", "boolean", "null"] };
const where = createMapSchema({ type: ["string", "number", "boolean", "null", "array"], items: scalar, minItems: 1 });

const selector: KeySchemas = {
  message: [withStringForm({ ...uniqueStrings, minItems: 1 }), "The requests or notifications to select."],
  response: [withStringForm({ ...uniqueStrings, minItems: 1 }), "The requests whose responses to select."],
  where: [where, "For each path, the value it must have, or a list of values."],
  key: [withStringForm(createListSchema(nonEmptyString)), "The paths whose values say which messages belong together."],
};

/** One selector, or a list of them. */
function createSelectorsSchema(keys: KeySchemas, ...required: string[]): SchemaObject {
  const one = createRecordSchema(keys, ...required);
  return { ...one, type: ["object", "array"], items: one, minItems: 1 };
}

const selectorsSchema = createSelectorsSchema(selector);
const textSelectorsSchema = createSelectorsSchema(
  { ...selector, text: [nonEmptyString, "The path of the text."] },
  "text",
);

const lifecycle: KeySchemas = {
  open: [selectorsSchema, "What opens a key."],
  during: [{ ...selectorsSchema, minItems: 0 }, "What may come only while it is open."],
  close: [selectorsSchema, "What closes it."],
  within: [nonEmptyString, "The lifecycle that this one opens and closes inside."],
};

const reconcile: KeySchemas = {
  delta: [textSelectorsSchema, "The pieces of a text."],
  final: [textSelectorsSchema, "The whole text."],
};

const sequence: KeySchemas = {
  after: [selectorsSchema, "What comes first."],
  // oxlint-disable-next-line unicorn/no-thenable -- a key of the format, and no function
  then: [selectorsSchema, "What follows it with the same key."],
};

const withinMs: KeySchemas = { withinMs: [{ type: "number", exclusiveMinimum: 0 }, "How soon it must follow."] };

const test: KeySchemas = {
  file: [nonEmptyString, "The test's file, relative to this file."],
  name: [nonEmptyString, "The test's name."],
};

const promise: KeySchemas = {
  says: [nonEmptyString, "The promise, in a sentence."],
  lifecycle: [createRecordSchema(lifecycle, "open", "close"), "Each key opens, is used while open, and closes."],
  reconcile: [createRecordSchema(reconcile, "delta", "final"), "The deltas, joined, equal the final text."],
  never: [createRecordSchema(sequence, "after", "then"), "One message never follows another."],
  eventually: [
    createRecordSchema({ ...sequence, ...withinMs }, "after", "then"),
    "One message always follows another.",
  ],
  test: [createRecordSchema(test, "file", "name"), "A test of yours shows it."],
};

const metric: KeySchemas = {
  from: [selectorsSchema, "What starts the clock."],
  to: [selectorsSchema, "What stops it."],
};

const history: KeySchemas = {
  where: [where, "What marks a stored line as holding an event."],
  event: [nonEmptyString, "The path of the event in such a line. Without it, the line is the event."],
};

export const trafficKeys: KeySchemas = {
  promises: [
    createSectionSchema(createRecordSchema(promise, "says")),
    "What holds of a stream of messages, each with its witness.",
  ],
  metrics: [createSectionSchema(createRecordSchema(metric, "from", "to")), "Spans of time that verify measures."],
  history: [makeNullable(createRecordSchema(history)), "Where events sit in a stored line."],
};
