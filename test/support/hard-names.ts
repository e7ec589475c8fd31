import { createReferenceSchema } from "../../src/json-schema/schema.js";

/** Names that collide with keywords, built-ins or each other, or that need escapes. */
export const names = [
  ["user_id", "userId", "UserId", "USER_ID", "user-id", "user.id", "user id"],
  ["class", "undefined", "await", "async", "of", "type", "types", "protocol", "module", "require", "accessor"],
  ["Array", "Object", "Function", "Record", "Extract", "Omit", "Promise", "Error", "globalThis", "T"],
  ["Event", "EventMsg", "Types", "Client", "validate", "View", "Index", "Con"],
  ["Self", "self", "str", "Option", "String", "Result", "Vec", "None", "Default", "Send", "std", "S", "_", "rest"],
  ["Frame", "Request", "Method", "Route", "Global", "Unrecognized", "WireEnvelope", "ProjectionContext", "Deserialize"],
  ["__proto__", "constructor", "hasOwnProperty", "toString", "then", "$ref", "$&", "0", "a/b~c%d#e"],
  ["Größe", "名前", "\u00e9", "e\u0301", "😀", "𠮷", "\u{1e4d0}", "a\u200db", "a\u202eb"],
  ["*/ x /*", "`${a}` | b", "\"'\\", "a\nb", '"]; end --> <b>', "%s $name"],
].flat();
const tags = ["class", "__proto__", "constructor", "名前", "*/ x /*"];
const mapNames = (createValue) => Object.fromEntries(names.map((name, index) => [name, createValue(name, index)]));
const createFields = (name) => ({ value: createReferenceSchema(name) });
const createType = (name, index) => ({
  description: name,
  type: "object",
  properties: { [name]: { const: index }, next: createReferenceSchema(names[(index + 1) % names.length]) },
  required: [name],
});
const createNotification = (name, scope) => ({
  description: name,
  params: { ...createFields(name), key: "string" },
  scope,
  tags: tags.filter((tag) => tag === name),
});
const formatDefinition = (definition) => JSON.stringify({ format: 1, name: "names", ...definition }, null, 1);

/** A definition in which each name is that of a type, a field, a message and a scope. */
export const everywhere = formatDefinition({
  context: { key: "string" },
  scopes: mapNames(() => "params.key"),
  tags: Object.fromEntries(tags.map((name) => [name, name])),
  types: mapNames(createType),
  events: mapNames((name) => ({ payload: createFields(name), persistence: "durable", projection: { to: [name] } })),
  serverNotifications: mapNames((name) => createNotification(name, name)),
  clientRequests: mapNames((name) => ({ params: createFields(name), result: createFields(name) })),
});

/** A definition whose events have such names, and manual projections and persistence. */
export const manual = formatDefinition({
  events: Object.fromEntries(
    ["a_b", "名前", "😀", "*/ x", "\u{1e4d0}a"].map((name) => [
      name,
      { persistence: "manual", projection: { to: ["n"], manual: true } },
    ]),
  ),
  serverNotifications: { n: {} },
});
