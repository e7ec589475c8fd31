import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { getCorpusPath } from "../support/corpus.js";

/**
 * What each published file says of its messages, read with none of our importers. A part is the `schema` of a whole
 * message or of a result, in terms of the file, with the `decoder` that should agree with it.
 */

export function readOriginal(path) {
  const text = readFileSync(getCorpusPath(path), "utf8");
  return path.endsWith(".yaml") ? load(text) : JSON.parse(text);
}

const createObject = (properties, optional = []) => ({
  type: "object",
  properties,
  required: Object.keys(properties).filter((key) => !optional.includes(key)),
});

/** JSON-RPC's own members, which some files leave to the transport. */
const createFrame = (isRequest) =>
  createObject({ jsonrpc: { const: "2.0" }, ...(isRequest && { id: { type: ["string", "integer"] } }) });

const createMessagePart = (union, method, schema) => ({
  decoder: `decode${union}`,
  method,
  schema: { ...createFrame(union.endsWith("Request")), allOf: [schema] },
});

const wireUnions = ["ClientRequest", "ServerRequest", "ClientNotification", "ServerNotification"];

export const getCodexParts = (root) =>
  ["EventMsg", ...wireUnions].flatMap((union) =>
    ((root.title === union ? root : root.definitions[union])?.oneOf ?? []).map((schema) => ({
      decoder: `decode${union}`,
      method: schema.properties[union === "EventMsg" ? "type" : "method"].enum[0],
      schema,
    })),
  );

export function getMcpParts(root) {
  const keyword = root.$defs ? "$defs" : "definitions";
  const ref = (name) => ({ $ref: `#/${keyword}/${name}` });
  return wireUnions.flatMap((union) =>
    root[keyword][union].anyOf.flatMap((member) => {
      const name = member.$ref.split("/").at(-1);
      const method = root[keyword][name].properties.method.const;
      const message = createMessagePart(union, method, member);
      if (!union.endsWith("Request")) return message;
      const own = name.replace(/Request$/, "Result");
      const mayBeTask = root[keyword].CreateTaskResult && /^(CallTool|CreateMessage|Elicit)Request$/.test(name);
      const anyOf = [own in root[keyword] ? own : "EmptyResult", ...(mayBeTask ? ["CreateTaskResult"] : [])].map(ref);
      return [message, { decoder: `decode${union.replace("Request", "Result")}`, method, schema: { anyOf } }];
    }),
  );
}

export const getAcpParts = (root) =>
  Object.entries(root.$defs).flatMap(([name, { "x-method": method, "x-side": handler }]) => {
    if (!method) return [];
    const [sender, schema] = [handler === "agent" ? "Client" : "Server", { $ref: `#/$defs/${name}` }];
    if (name.endsWith("Response")) return { decoder: `decode${sender}Result`, method, schema };
    const union = sender + (name.endsWith("Request") ? "Request" : "Notification");
    return createMessagePart(union, method, createObject({ method: { const: method }, params: schema }));
  });

export const getOpenRpcParts = (root) =>
  root.methods.flatMap(({ name: method, params, paramStructure, result }) => {
    const optional = params.filter(({ required }) => !required).map(({ name }) => name);
    const byName = createObject(Object.fromEntries(params.map(({ name, schema }) => [name, schema])), optional);
    const minItems = params.findLastIndex(({ required }) => required) + 1;
    const byPosition = { type: "array", minItems, ...(params.length > 0 && { items: params.map((p) => p.schema) }) };
    const schema = { "by-name": byName, "by-position": byPosition }[paramStructure] ?? { anyOf: [byName, byPosition] };
    const whole = createObject({ method: { const: method }, params: schema }, minItems === 0 ? ["params"] : []);
    return [
      createMessagePart("ClientRequest", method, whole),
      { decoder: "decodeClientResult", method, schema: result.schema },
    ];
  });
