import { camelCase } from "change-case";
import { findField, getFieldNames } from "../../ir/fields.js";
import type { Message, Program } from "../../ir/program.js";
import type { Status, VariantImpact } from "../impact.js";
import { findCarrierMessages, type MessageFlow } from "./answers.js";

/** A note on a variant that is valid but probably unintended. */
export interface Remark {
  kind: "not-emitted" | "not-handled" | "no-turn-id";
  name: string;
}

/** Returns the remarks on the variants of `group`. */
export function findRemarks(group: readonly VariantImpact[], flow: MessageFlow | undefined, scanned: number): Remark[] {
  const present = group.filter(({ variant }) => variant.program && variant.change !== "removed");
  const has = (entry: VariantImpact, status: Status) =>
    present.some((other) => isSameVariant(entry, other) && other.sites.some((site) => site.status === status));
  const remarks: Remark[] = [];
  for (const entry of scanned > 0 ? present : []) {
    const { variant } = entry;
    const isEvent = variant.message?.group === "events";
    // Generated code consumes an event and emits the messages that it is projected to.
    const isProjected = variant.message
      ? !isEvent && flow?.events.some((event) => event.projection?.to.includes(variant.name))
      : findCarrierMessages(variant).some((carrier) => isTarget(variant.program!, carrier));
    const staysInCore = variant.message
      ? isEvent
      : findCarrierMessages(variant).every(({ group: union }) => union === "events");
    if (!isProjected && !has(entry, "emits")) remarks.push({ kind: "not-emitted", name: variant.name });
    if (!staysInCore && !has(entry, "handled")) remarks.push({ kind: "not-handled", name: variant.name });
  }
  for (const message of present.length > 0 ? (flow?.messages ?? []) : []) {
    if (lacksTurnId(message)) remarks.push({ kind: "no-turn-id", name: message.name });
  }
  return [...new Map(remarks.map((remark) => [`${remark.kind} ${remark.name}`, remark])).values()];
}

/** A union with several declarations has one entry for each. */
const isSameVariant = ({ variant: a }: VariantImpact, { variant: b }: VariantImpact) =>
  a.union === b.union && a.name === b.name;

const isTarget = (program: Program, { name }: Message) =>
  [...program.messages.events.values()].some((event) => event.projection?.to.includes(name));

function lacksTurnId({ scope, input }: Message): boolean {
  if (scope?.kind !== "scoped" || scope.name !== "thread") return false;
  if (!input) return true;
  return !findField(input, ["turn", "id"]) && !getFieldNames(input).some((name) => camelCase(name) === "turnId");
}
