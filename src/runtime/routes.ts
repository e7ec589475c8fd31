type Route<Scope, Id> = { kind: Scope; id: Id } | { kind: "global" } | { kind: "invalid" };

/** Returns the route id of a `bigint` key: a number or, beyond 2^53, the string of its digits. */
export const toRouteId = (key: bigint): string | number =>
  Number.isSafeInteger(Number(key)) ? Number(key) : String(key);

/** Returns the route of `message` from its key at `path`. A malformed key gives an invalid route, never a global one. */
export function routeBy<Scope extends string, Numeric extends boolean = false>(
  kind: Scope,
  message: unknown,
  path: readonly string[],
  key: { optional?: boolean; numeric?: Numeric } = {},
): Route<Scope, Numeric extends true ? string | number : string> {
  let id = message;
  for (const segment of path) {
    if (typeof id !== "object" || Array.isArray(id)) return { kind: "invalid" };
    id = Object.prototype.hasOwnProperty.call(id, segment) ? (id as Record<string, unknown>)[segment] : undefined;
    if (id === undefined || id === null) return key.optional ? { kind: "global" } : { kind: "invalid" };
  }
  if (typeof id === "bigint" && key.numeric) id = toRouteId(id);
  const isKey = typeof id === "string" ? id !== "" : key.numeric && typeof id === "number";
  return isKey ? { kind, id: id as string } : { kind: "invalid" };
}
