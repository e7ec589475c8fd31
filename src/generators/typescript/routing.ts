import { getOperationsSentBy, type Program } from "../../ir/program.js";
import { getRouteKey, type RouteKey } from "../../ir/routes.js";
import type { CodeWriter } from "../code-writer.js";
import { createWriter, emitLiteral, emitSwitchCase, emitUnionType, quote } from "./syntax.js";

const globalRoute = '{ kind: "global" }';
const invalidRoute = '{ kind: "invalid" }';

/** Emits `routing.ts`, which exports `Route` and `routeOf`. */
export function emitRoutingModule(program: Program): string {
  const writer = createWriter();
  const namesByRoute = new Map<string, string[]>();
  const numericScopes = new Set<string>();
  for (const operation of getOperationsSentBy(program, "server")) {
    const key = getRouteKey(program, operation);
    if (key?.numeric) numericScopes.add(key.scope);
    const route = key ? emitScopedRoute(writer, key) : globalRoute;
    namesByRoute.getOrInsert(route, []).push(operation.name, ...operation.aliases);
  }

  const scopedTypes = [...program.scopes.keys()].map(
    (scope) => `{ kind: ${quote(scope)}; id: ${numericScopes.has(scope) ? "string | number" : "string"} }`,
  );
  writer.writeSection(`/** The scope that a client delivers a message to. */
export type Route = ${emitUnionType([...scopedTypes, globalRoute, invalidRoute])};`);

  const { layout } = program.binding;
  const messageTypes = ["ServerNotification", "ServerRequest"].map((name) =>
    writer.referenceType("./messages.js", name),
  );
  const parameterType = emitUnionType([...messageTypes, `{ ${layout.name}: string; ${layout.input}?: unknown }`]);
  const clauses = [...namesByRoute].map(([route, names]) => emitSwitchCase(names, route));
  writer.writeSection(`/** Returns the route of a server message. It is \`invalid\` for an unknown method or a malformed scope key. */
export function routeOf(message: ${parameterType}): Route {
switch (message.${layout.name}) {
${[...clauses, "default:"].join("\n")}
return ${invalidRoute};
}
}`);
  return writer.toString();
}

function emitScopedRoute(writer: CodeWriter, { scope, path, optional, numeric }: RouteKey): string {
  const args = [quote(scope), "message", emitLiteral(path)];
  if (optional || numeric) args.push(emitLiteral({ ...(optional && { optional }), ...(numeric && { numeric }) }));
  return `${writer.referenceSymbol("./runtime/routes.js", "routeBy")}(${args.join(", ")})`;
}
