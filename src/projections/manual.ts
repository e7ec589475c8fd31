import { pascalCase } from "change-case";
import { getEvents, type Message, type Program } from "../ir/program.js";

/** A function that the user writes, because the definition says `manual`. */
export interface ManualFunction {
  kind: "projection" | "persistence";
  name: string;
  event: Message;
}

/** Returns the name under which the user exports the manual function of `kind` for `event`. */
export function getManualFunctionName(kind: ManualFunction["kind"], event: Message): string {
  const eventName = pascalCase(event.name, { locale: false, mergeAmbiguousCharacters: true }).replace(
    /\P{ID_Continue}/gu,
    "",
  );
  return kind === "projection" ? `project${eventName || "Event"}` : `is${eventName || "Event"}Durable`;
}

/** Whether `name` has the form of a name from `getManualFunctionName`. */
export const isManualFunctionName = (name: string): boolean => /^(project[^a-z].*|is[^a-z].*Durable)$/u.test(name);

/** Returns all functions that the user must implement, in the order of the events. */
export const getManualFunctions = (program: Program): ManualFunction[] =>
  getEvents(program).flatMap((event) =>
    (["projection", "persistence"] as const)
      .filter((kind) => (kind === "projection" ? event.projection?.kind : event.persistence) === "manual")
      .map((kind) => ({ kind, name: getManualFunctionName(kind, event), event })),
  );
