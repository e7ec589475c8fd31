import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "./workspace.js";

const unions = ["ClientRequest", "ClientNotification", "ServerRequest", "ServerNotification"];

/** `ThreadStartParams` becomes `ThreadqbStartParams`, and `thread/start` becomes `threadqb/start`. */
const addSuffix = (name, suffix) => name.replace(/^[A-Za-z][a-z]*/, `$&${suffix}`);

function createRenamedCopy(text, suffix) {
  const renameKeys = (types) =>
    Object.fromEntries(
      Object.entries(types).map(([name, type]) => [unions.includes(name) ? name : addSuffix(name, suffix), type]),
    );
  const { v2, ...others } = JSON.parse(text, (key, value) => {
    if (key === "$ref" && typeof value === "string") return value.replace(/[^/]+$/, (name) => addSuffix(name, suffix));
    if (key === "title" && typeof value === "string") return addSuffix(value, suffix);
    return key === "method" && value?.enum
      ? { ...value, enum: value.enum.map((name) => addSuffix(name, suffix)) }
      : value;
  }).definitions;
  return { v2: renameKeys(v2), others: renameKeys(others) };
}

/** Writes a Codex bundle with nine overrides copies of every type and message, under other names. */
export function scaleSchema(schema) {
  const text = readFileSync(schema, "utf8");
  const bundle = JSON.parse(text);
  const { definitions } = bundle;
  for (const letter of "bcdefghij") {
    const { v2, others } = createRenamedCopy(text, `q${letter}`);
    Object.assign(definitions.v2, v2);
    for (const [name, type] of Object.entries(others)) {
      if (unions.includes(name)) definitions[name].oneOf.push(...type.oneOf);
      else definitions[name] = type;
    }
  }
  const file = join(createTempDirectory(), "schema.json");
  writeFileSync(file, JSON.stringify(bundle, undefined, 2));
  return file;
}
