import { getOperationsSentBy, type Message, messageGroups } from "../../ir/program.js";
import { getRouteKey } from "../../ir/routes.js";
import { emitMatch, type MatchArm } from "./messages.js";
import { allocateVariantNames } from "./names.js";
import { allocateFieldNames } from "./structs.js";
import {
  allowUnusedImports,
  createWriter,
  formatBlock,
  formatItem,
  formatString,
  formatStringSlice,
} from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

const routeHeader = `#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(tag = "kind", content = "id", rename_all = "lowercase")]
pub enum Route`;

/** Returns an expression for the deepest value on `keyPath` that struct fields reach, and the path that remains. */
function getKeyAccess(
  { program, types }: RustTypeRenderer,
  message: Message,
  keyPath: string[],
): { expression: string; remainingPath: string[] } {
  const [root, ...remainingPath] = keyPath;
  if (root !== program.binding.layout.input) return { expression: "self", remainingPath: keyPath };
  let accessors = "";
  let type = message.isInputRequired ? types.getMessageTypes(message).input : undefined;
  while (type) {
    const struct = types.followAliases(type);
    if (struct.kind !== "struct") break;
    const field = struct.fields.find(({ name }) => name === remainingPath[0]);
    if (!field) break;
    remainingPath.shift();
    accessors += `.${allocateFieldNames(struct).get(field)}`;
    type = field.required ? types.resolve(field.type) : undefined;
  }
  return { expression: accessors === "" ? "params" : `&params${accessors}`, remainingPath };
}

/** Returns `routing.rs`, which has `Route` and the route of each message that the server sends. */
export function emitRoutingModule(renderer: RustTypeRenderer): string {
  const { program } = renderer;
  const writer = createWriter(allowUnusedImports, {
    crate: ["Frame", "FromServer", "Request", "ServerNotification", "ServerRequest"],
    "crate::runtime::routes": ["route_by"],
  });
  const routeKeys = new Map(
    getOperationsSentBy(program, "server").map((message: Message) => [message, getRouteKey(program, message)]),
  );
  const scopeNames = allocateVariantNames([...program.scopes.keys()], (scope) => scope, ["Global", "Invalid"]);
  const variants = [...scopeNames].map(([scope, name]) => {
    const isNumeric = routeKeys.values().some((key) => key?.scope === scope && key.numeric);
    return `#[serde(rename = ${formatString(scope)})]\n${name}(${isNumeric ? "serde_json::Value" : "String"}),`;
  });
  writer.writeSection("/// The target that a client shows a message in.");
  writer.writeLine(formatItem(formatBlock(routeHeader, [...variants, "Global,", "Invalid,"])));

  function getArm(message: Message): MatchArm {
    const key = routeKeys.get(message);
    if (!key) return { value: "Route::Global" };
    const { expression, remainingPath } = getKeyAccess(renderer, message, key.path);
    const scopeVariant = `Route::${scopeNames.get(key.scope)}`;
    const routeIfAbsent = key.optional ? "Route::Global" : "Route::Invalid";
    const value = `route_by(${scopeVariant}, ${expression}, ${formatStringSlice(remainingPath)}, ${routeIfAbsent})`;
    return expression === "self" ? { value } : { binding: "params", value };
  }
  for (const group of ["serverNotifications", "serverRequests"] as const) {
    const { typeName, isRequest } = messageGroups[group];
    const unknownArm = { value: "Route::Invalid" };
    const body = emitMatch(renderer, { group, scrutinee: "&self.message", getArm, unknownArm });
    const header = `impl FromServer for ${isRequest ? "Request" : "Frame"}<${typeName}>`;
    writer.writeSection(formatItem(formatBlock(header, [formatBlock("fn route(&self) -> Route", [body])])));
  }
  return writer.toString();
}
