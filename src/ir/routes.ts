import { formatPointer } from "../json-schema/json.js";
import { getAlternatives, getJsonTypes } from "./alternatives.js";
import { findField } from "./fields.js";
import { getMessageType, type Message, type Program } from "./program.js";

/** Where a client finds the key that it routes a message by. */
export interface RouteKey {
  scope: string;
  path: string[];
  /** A valid message can lack the key or have null there, and is then global. */
  optional: boolean;
  /** The key can be a number as well as a string. */
  numeric: boolean;
}

/** Returns the route key of `message`, or `undefined` if it is always global. */
export function getRouteKey(program: Program, message: Message): RouteKey | undefined {
  const { scope } = message;
  if (scope?.kind !== "scoped") return undefined;
  const field = findField(getMessageType(program, message), scope.key);
  const jsonTypes = field ? getAlternatives(field.type).flatMap(({ type }) => getJsonTypes(type)) : [];
  const optional = !field || field.optional || jsonTypes.includes("null");
  return { scope: scope.name, path: scope.key, optional, numeric: jsonTypes.includes("number") };
}

/** Whether the definition says who receives `message`: its `scope` is neither `todo` nor absent. */
export const hasDeclaredScope = ({ scope }: Message): boolean => scope !== undefined && scope.kind !== "todo";

/** Returns the JSON Pointer of each scoped message's key, by the name of the message. */
export function getScopeKeyPointers(messages: readonly Message[]): Record<string, string> {
  const entries = messages.flatMap(({ name, scope }) =>
    scope?.kind === "scoped" ? [[name, formatPointer(scope.key)]] : [],
  );
  return Object.fromEntries(entries);
}
