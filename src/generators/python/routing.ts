import { getOperationsSentBy, type Program } from "../../ir/program.js";
import { getRouteKey, type RouteKey } from "../../ir/routes.js";
import {
  createWriter,
  formatDict,
  formatLiteral,
  formatString,
  emitLiteralType,
  writeDefinitionSeparator,
} from "./syntax.js";

function emitRouteKey({ scope, path, optional, numeric }: RouteKey): string {
  const keyArguments = [formatString(scope), formatLiteral(path)];
  if (optional) keyArguments.push("optional=True");
  if (numeric) keyArguments.push("numeric=True");
  return `rt.RouteKey(${keyArguments.join(", ")})`;
}

/** Returns `routing.py`, which has `Route` and `route_of`. */
export function emitRoutingModule(program: Program): string {
  const writer = createWriter("The target that a client shows each message in.");
  const routes = getOperationsSentBy(program, "server").map((message) => ({
    method: message.name,
    key: getRouteKey(program, message),
  }));
  const scopedRoutes = [...program.scopes.keys()].map((scope) => {
    const isNumeric = routes.some(({ key }) => key?.scope === scope && key.numeric);
    return `rt.ScopedRoute[${emitLiteralType(writer, [scope])}, ${isNumeric ? "str | float" : "str"}]`;
  });
  writer.writeSection(`type Route = ${[...scopedRoutes, "rt.GlobalRoute", "rt.InvalidRoute"].join(" | ")}`);
  const keysByMethod = formatDict(routes.map(({ method, key }) => [method, key ? emitRouteKey(key) : "None"]));
  writer.writeSection(`_keys: dict[str, rt.RouteKey | None] = ${keysByMethod}`);

  const models = writer.referenceSymbol(".", "models");
  const messageType = `${models}.ServerNotification | ${models}.ServerRequest | rt.Unknown`;
  writeDefinitionSeparator(writer);
  writer.writeBlock(`def route_of(message: ${messageType}) -> Route:`, () => {
    writer.writeLine('"""Returns the route of `message`. It is invalid for a malformed key or an unknown method."""');
    writer.writeLine(`return ${writer.referenceSymbol("typing", "cast")}("Route", rt.route_by(_keys, message))`);
  });
  return writer.toString();
}
