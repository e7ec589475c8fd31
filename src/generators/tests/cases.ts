// The test cases of each message, as data from which the TypeScript, Rust and Python tests are emitted.

import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { getMark, getOptInTable, removeExperimentalParts } from "../../experimental/opt-in.js";
import { findOperation, getMessages, getMessageType, type Message, type Program } from "../../ir/program.js";
import { getRouteKey } from "../../ir/routes.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { getValueAt, type Json, type JsonObject } from "../../json-schema/json.js";
import { runProjection } from "../../projections/run.js";
import { createSample, type SampleSize } from "../../samples/create-sample.js";
import { isSample } from "../../samples/is-sample.js";
import { createMessageSample, getExampleMessages } from "../../samples/messages.js";
import { createMutations, type Mutations } from "./mutations.js";

/** Receives a finding about a message or type that cannot be tested. */
export type ReportFinding = (finding: UnresolvedFinding) => void;

/** The expected result of `routeOf`. */
type Route = { kind: string; id?: Json };

/** A valid value, and the expected results of the functions that read it. */
export interface Sample {
  title: string;
  value: Json;
  route?: Route;
  /** What a client without opt-in receives: the sample itself, nothing, or `value`. */
  stable?: "same" | "withheld" | { value: Json };
}

/** The decoder tests of one message, result or type. The mutations apply to the last sample. */
export interface ValueCases extends Mutations {
  samples: Sample[];
}

/** An event, and the wire messages that it must be projected to. */
interface ProjectionCase {
  title: string;
  event: { id: string; msg: JsonObject };
  context: Json;
  sends: { message: Json; route: Route }[];
}

/** All test cases of one message. */
export interface MessageCases {
  message: Message;
  /** The cases of the whole frame or event. Absent if no sample can be generated. */
  whole: ValueCases | undefined;
  result: ValueCases | undefined;
  /** Absent for an operation, and for an event with manual persistence. */
  durable: boolean | undefined;
  /** Each declared tag, and the expected result of `hasTag`. */
  tags: [string, boolean][];
  projections: ProjectionCase[];
}

/** The sizes of the generated samples, in the order that `createValueCases` expects. */
export const sampleSizes: SampleSize[] = ["minimal", "full"];

/** `values` holds one sample for each of `sampleSizes`, then the examples. Returns `undefined` if none is defined. */
export function createValueCases(
  reference: TypeReference,
  values: (Json | undefined)[],
  inputPath: string[] = [],
): ValueCases | undefined {
  const samplesByText = new Map<string, Sample>();
  for (const [index, value] of values.entries()) {
    if (value === undefined) continue;
    const size = sampleSizes[index];
    const title = size ? `a ${size} sample` : `example ${index - sampleSizes.length + 1}`;
    samplesByText.getOrInsert(JSON.stringify(value), { title, value });
  }
  // The full sample has the most values to mutate, so it is sorted last.
  const isFull = ({ value }: Sample) => value === values[sampleSizes.indexOf("full")];
  const samples = [...samplesByText.values()].sort((a, b) => Number(isFull(a)) - Number(isFull(b)));
  if (samples.length === 0) return undefined;
  return { samples, ...createMutations(reference, samples.at(-1)!.value, inputPath) };
}

/** Returns the test cases of every message. */
export const createTestCases = (program: Program, report: ReportFinding): MessageCases[] =>
  getMessages(program).map((message) => createMessageCases(program, message, report));

/** Returns the test cases of `message`, and reports each part of it for which no sample can be generated. */
export function createMessageCases(program: Program, message: Message, report: ReportFinding): MessageCases {
  const { name, kind, output, persistence } = message;
  function reportMissingSample(subject: string, exampleOwner: string): void {
    const text = `Cannot generate a sample of ${subject}, so it has no tests.`;
    const fix = `Add examples to ${exampleOwner}, with declared fields only.`;
    report(createFinding("example-needed", getKeyLocation(message.source), text, { fix }));
  }

  const whole = createWholeMessageCases(program, message);
  if (!whole) reportMissingSample(`"${name}"`, "the message");
  const result = createResultCases(program, message);
  if (output && !result) reportMissingSample(`the result of "${name}"`, "its type");
  const projections = createProjectionCases(program, message, whole?.samples ?? []);
  if (!projections) reportMissingSample(`the projection context of "${name}"`, "the context's fields");
  const durable = kind !== "event" || persistence === "manual" ? undefined : persistence !== "transient";
  return { message, whole, result, durable, tags: getTagCases(program, message), projections: projections ?? [] };
}

function createWholeMessageCases(program: Program, message: Message): ValueCases | undefined {
  const { layout } = program.binding;
  const isEvent = message.kind === "event";
  const type = getMessageType(program, message);
  const samples = sampleSizes.map((size) => createMessageSample(program, message, size));
  const examples = getExampleMessages(program, message).filter((example) => isSample(type, example));
  const cases = createValueCases(type, [...samples, ...examples], isEvent ? [] : [layout.input]);
  if (!cases) return undefined;

  // If a payload is a union with one member, the event's name is classified as the tag of that union.
  cases.tolerated = cases.tolerated.filter(({ at }) => at.join() !== (isEvent ? "type" : layout.name));
  if (!isEvent && message.sender === "server") {
    for (const sample of cases.samples) sample.route = getExpectedRoute(program, message, sample.value);
    addStableValues(program, "server", message, cases.samples);
  }
  return cases;
}

function createResultCases(program: Program, message: Message): ValueCases | undefined {
  const { output } = message;
  if (!output) return undefined;
  const samples = sampleSizes.map((size) => createSample(output, size, "result"));
  const cases = createValueCases(output, samples);
  if (cases && message.sender === "client") addStableValues(program, "clientResults", message, cases.samples);
  return cases;
}

/** Sets `stable` on each of `samples`, or only on the last one if the message has no experimental part. */
function addStableValues(program: Program, group: "server" | "clientResults", message: Message, samples: Sample[]) {
  const table = getOptInTable(program);
  const mark = getMark(table, group, message.name);
  for (const sample of mark === false ? samples.slice(-1) : samples) {
    const value = removeExperimentalParts(table, mark, sample.value);
    if (value === undefined) sample.stable = "withheld";
    else sample.stable = value === sample.value ? "same" : { value };
  }
}

const tagIndexes = new WeakMap<Program, Map<string, string[]>>();

/** A frame does not name its sender, so the operations of both sides that have one name share a key. */
const getTagIndexKey = ({ kind }: Message, name: string) => `${kind === "event" ? kind : "operation"} ${name}`;

function createTagIndex(program: Program): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const message of getMessages(program)) {
    for (const name of [message.name, ...message.aliases]) {
      index.getOrInsert(getTagIndexKey(message, name), []).push(...message.tags);
    }
  }
  return index;
}

/** Returns each declared tag, and whether `hasTag` must find it on `message`. */
export function getTagCases(program: Program, message: Message): [string, boolean][] {
  const index = tagIndexes.getOrInsertComputed(program, createTagIndex);
  const messageTags = index.get(getTagIndexKey(message, message.name))!;
  return [...program.tags.keys()].map((tag) => [tag, messageTags.includes(tag)]);
}

/** Returns `undefined` if no sample of the context can be generated. */
function createProjectionCases(program: Program, event: Message, samples: Sample[]): ProjectionCase[] | undefined {
  const kind = event.projection?.kind;
  if (event.kind !== "event" || (kind !== "automatic" && kind !== "none")) return [];
  const [minimalContext, fullContext] = sampleSizes.map((size) => createSample(program.contextType, size, "context"));
  if (minimalContext === undefined || fullContext === undefined) return undefined;

  return (kind === "none" ? samples.slice(-1) : samples).map((sample) => {
    const id = "event.id";
    const msg = sample.value as JsonObject;
    const { type: _type, ...payload } = msg;
    const context = sample === samples.at(-1) ? fullContext : minimalContext;
    const sends = runProjection(program, event, { event: { id }, payload, context }).map((frame) => {
      const name = getValueAt(frame, [program.binding.layout.name]) as string;
      return { message: frame, route: getExpectedRoute(program, findOperation(program, "server", name)!, frame) };
    });
    return { title: sample.title, event: { id, msg }, context, sends };
  });
}

function getExpectedRoute(program: Program, message: Message, frame: Json): Route {
  const key = getRouteKey(program, message);
  const id = key && getValueAt(frame, key.path);
  if (!key || id === undefined || id === null) return { kind: "global" };
  const isValidId = typeof id === "string" ? id !== "" : typeof id === "number" && key.numeric;
  return isValidId ? { kind: key.scope, id } : { kind: "invalid" };
}
