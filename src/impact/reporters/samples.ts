import { getVariants } from "../../ir/classify-unions.js";
import type { Json } from "../../json-schema/json.js";
import { runProjection } from "../../projections/run.js";
import { planProjection } from "../../projections/plan.js";
import { type Message, messageGroups } from "../../ir/program.js";
import { createSample, type SampleSize } from "../../samples/create-sample.js";
import { createMessageSample, getExampleMessages } from "../../samples/messages.js";
import type { Variant } from "../impact.js";
import type { MessageFlow } from "./answers.js";

/** An example value with its title. */
export interface Sample {
  title: string;
  value: Json;
}

/**
 * Creates samples of the first event and of its projections. A message without a projection plan gets its own sample.
 */
export function createFlowSamples({ program, events: [event], messages }: MessageFlow, size: SampleSize): Sample[] {
  const getSample = (message: Message) =>
    getExampleMessages(program, message)[0] ?? createMessageSample(program, message, size);
  const core = event && getSample(event);
  const context = createSample(program.contextType, size, "context");
  const projected = new Map<Message, Json | undefined>();
  if (event && core && context !== undefined) {
    const { type: _type, ...payload } = core;
    const sent = runProjection(program, event, { event: { id: "event.id" }, payload, context });
    for (const [index, { to }] of planProjection(program, event).plans.entries()) projected.set(to, sent[index]);
  }
  const wire = messages.map((message) => ({
    title: `wire ${messageGroups[message.group].typeName}`,
    value: projected.get(message) ?? getSample(message),
  }));
  return [{ title: "core EventMsg", value: core }, ...wire].flatMap(({ title, value }) =>
    value === undefined ? [] : { title, value },
  );
}

/** Creates a sample of a member of a named union. */
export function createMemberSamples({ program, union, name }: Variant, size: SampleSize): Sample[] {
  const member = program && getVariants(program.graph.getDeclaration(union)).find((each) => each.name === name);
  if (!member) return [];
  const { discriminator, reference } = member;
  const value = discriminator.kind === "literal" ? discriminator.value : createSample(reference, size);
  return value === undefined ? [] : [{ title: union, value }];
}

/** The column width at which two samples fit side by side. */
export const sampleWidth = 47;

/** Formats `value` as indented JSON, and keeps each part that fits on one line. */
export function formatJsonLines(value: Json, indent = "", key = "", comma = ""): string[] {
  const flat = JSON.stringify(value, undefined, 1).replace(/\n */g, " ");
  const line = indent + key + flat + comma;
  if (typeof value !== "object" || value === null || line.length <= sampleWidth) return [line];
  const isList = Array.isArray(value);
  const inner = Object.entries(value).flatMap(([name, part], index, all) =>
    formatJsonLines(part, `${indent}  `, isList ? "" : `${JSON.stringify(name)}: `, index < all.length - 1 ? "," : ""),
  );
  return [indent + key + (isList ? "[" : "{"), ...inner, indent + (isList ? "]" : "}") + comma];
}
