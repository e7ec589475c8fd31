import { dump } from "js-yaml";
import { format } from "prettier";
import { type RawMap, toLongForm, mapSubschemas, toShortForm } from "../../src/importers/shorthands/long-form.js";
import { printDefinition } from "../../src/importers/print.js";
import { isRecord, mapValues } from "../../src/json-schema/json.js";
import { createRandom } from "../support/random.js";
import { createBundle, createMessage, createRef, createVariant } from "./support.js";

const keys = ["id", "type", "fields", "description", "open", "a b", "no", "1.10", "__proto__", "é"];
const enumValues = ["one", "two", "no", "1.10", "a: b", "# c", "a rather long value that takes room"];
const descriptions = [
  "Short.",
  "Has # and: more",
  "Two\nlines",
  "Ends\n",
  "Long words go on and on. ".repeat(7).trim(),
];

/** Two versions of a random protocol, as published schemas. */
export function createVersions(seed: number) {
  const { roll, pick, some } = createRandom(seed);
  const fields = (depth) => Object.fromEntries(some(keys).map((key) => [key, schema(depth - 1)]));
  const createObject = (depth, properties = fields(depth)) => ({
    type: "object",
    properties,
    required: Object.keys(properties).filter(() => roll(2)),
  });
  const tagged = (name, depth) => createVariant(name, { [pick(["id", "title", "items"])]: schema(depth - 1) });
  const leaves = [
    () => ({ type: pick(["string", "integer", ["string", "null"]]) }),
    () => ({ type: "integer", minimum: roll(3) }),
    () => ({ enum: some(enumValues) }),
    () => createRef(pick(["Id", "Name"])),
  ];
  const branches = [
    createObject,
    (depth) => ({ type: "array", items: schema(depth - 1) }),
    (depth) => ({ anyOf: [createObject(depth), schema(depth - 1)] }),
    (depth) => ({ oneOf: some(enumValues, 2).map((name) => tagged(name, depth)) }),
  ];
  const schema = (depth) => ({
    ...pick(depth > 0 && roll(3) ? branches : leaves)(depth),
    ...(roll(4) === 0 && { description: pick(descriptions) }),
  });

  const evolveMap = (map, added) => ({
    ...Object.fromEntries(Object.entries(map).flatMap(([key, inner]) => (roll(8) ? [[key, evolve(inner)]] : []))),
    ...(roll(3) === 0 && added),
  });
  function evolve(old) {
    if (roll(12) === 0) return schema(1);
    const current = { ...old, ...(roll(8) === 0 && { description: pick(descriptions) }) };
    if (old.properties) return { ...current, ...createObject(1, evolveMap(old.properties, fields(1))) };
    if (old.items) current.items = evolve(old.items);
    if (old.enum && roll(2)) current.enum = [...new Set([...old.enum.slice(roll(2)), pick(enumValues)])];
    if (old.anyOf) current.anyOf = old.anyOf.map(evolve);
    if (old.oneOf && roll(2)) current.oneOf = [...old.oneOf.slice(roll(2)), tagged("later", 1)];
    return current;
  }

  const publish = (types) =>
    createBundle({
      Id: { type: "integer" },
      Name: { type: "string" },
      ...types,
      ServerNotification: {
        oneOf: [createMessage("ping"), ...Object.keys(types).map((name) => createMessage(name, createRef(name)))],
      },
    });
  const types = { A: createObject(2), B: createObject(3), C: createObject(2) };
  const later = mapValues(evolveMap(types, { D: createObject(2) }), (type) =>
    type.properties ? type : createObject(1),
  );
  return [publish(types), publish(later)];
}

/** A definition with annotations at random paths. Each contains a unique token, such as `mark1_`. */
export function addRandomMarks(definition, seed: number) {
  const { roll } = createRandom(seed);
  let count = 0;
  function mark(raw, role) {
    const keywords = mapSubschemas(toLongForm(raw, role), mark);
    return toShortForm(roll(5) ? keywords : { ...keywords, "x-note": `mark${count++}_` }, role, raw);
  }
  return {
    ...definition,
    types: { ...mapValues(definition.types, (type) => mark(type, "schema")), Mine: { enum: [`mark${count++}_`] } },
    serverNotifications: mapValues(definition.serverNotifications, (entry: RawMap) =>
      roll(2) ? entry : { ...entry, aliases: [`mark${count++}_`] },
    ),
  };
}

/** Equal parts as one object, which YAML writes with an anchor and aliases. */
function shareEqualValues(value, seen = new Map()) {
  if (typeof value !== "object" || value === null) return value;
  const copy = isRecord(value) ? mapValues(value, (inner) => shareEqualValues(inner, seen)) : value;
  const text = JSON.stringify(value);
  return seen.get(text) ?? seen.set(text, copy).get(text);
}

/** The ways that people and their tools save a definition. */
export const styles = {
  "as imported": printDefinition,
  "narrow Prettier": (definition) =>
    format(printDefinition(definition), { parser: "yaml", printWidth: 40, singleQuote: true, bracketSpacing: false }),
  "four spaces": (definition) => dump(definition, { indent: 4 }),
  "unindented lists": (definition) => dump(definition, { seqNoIndent: true }).trimEnd(),
  anchors: (definition) => `---\n${dump(shareEqualValues(definition))}`,
  braces: (definition) => format(dump(shareEqualValues(definition), { flowLevel: 2 }), { parser: "yaml" }),
  JSON: (definition) => JSON.stringify(definition, null, "\t"),
};

/** Text with `# note1_` and so on above and after random lines, wherever `isIntact` accepts one. */
export function addRandomComments(text: string, seed: number, isIntact: (text: string) => boolean): string {
  const { roll, pick } = createRandom(seed);
  let lines = text.split("\n");
  for (let count = 0; count < 12; count++) {
    const index = roll(lines.length);
    const [line, note] = [lines[index], `# note${count}_`];
    const next = lines.with(
      index,
      pick([`${line} ${note}`, `${/^\s*/.exec(line)[0]}${note}\n${line}`, `${note}\n${line}`]),
    );
    if (isIntact(next.join("\n"))) lines = next;
  }
  return lines.join("\n");
}
