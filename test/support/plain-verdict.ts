import { isDeepStrictEqual } from "node:util";

const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
const within = (size, least = 0, maxCount = Infinity) => size >= least && size <= maxCount;

/**
 * JSON Schema 2020-12 read word for word, as a second opinion where Ajv cannot be one. Gives the keys or indexes that a
 * schema evaluated, or nothing when the value is invalid. `resolve` finds the schema for a `$ref`.
 */
export function getEvaluatedKeys(schema, value, resolve): Set<string> | undefined {
  if (typeof schema === "boolean") return schema ? new Set() : undefined;
  const seen = new Set<string>();
  const fits = (inner, part) => getEvaluatedKeys(inner, part, resolve) !== undefined;
  const applies = (inner) => {
    const found = getEvaluatedKeys(inner, value, resolve);
    for (const key of found ?? []) seen.add(key);
    return found !== undefined;
  };
  const covers = (inner, key) => inner === undefined || (seen.add(key) && fits(inner, value[key]));
  const type = typeOf(value);
  const keys = type === "object" || type === "array" ? Object.keys(value) : [];
  const own = (map, key) => (map && Object.hasOwn(map, key) ? map[key] : undefined);

  const verdicts = [
    !schema.type || [schema.type].flat().some((one) => one === type || (one === "integer" && Number.isInteger(value))),
    !schema.enum || schema.enum.some((one) => isEqual(one, value)),
    !schema.$ref || applies(resolve(schema.$ref)),
    !schema.allOf || schema.allOf.every(applies),
    !schema.anyOf || schema.anyOf.filter(applies).length > 0,
    !schema.oneOf || schema.oneOf.filter(applies).length === 1,
    !("not" in schema) || !fits(schema.not, value),
    !("if" in schema) || applies((applies(schema.if) ? schema.then : schema.else) ?? true),
  ];
  if (type === "object") {
    for (const key of keys) {
      const patterns = Object.entries(schema.patternProperties ?? {}).filter(([text]) => RegExp(text, "u").test(key));
      const named = [own(schema.properties, key), ...patterns.map(([, inner]) => inner)].filter((s) => s !== undefined);
      verdicts.push(
        (named.length > 0 ? named : [schema.additionalProperties]).every((inner) => covers(inner, key)),
        fits(schema.propertyNames ?? true, key),
        applies(own(schema.dependentSchemas, key) ?? true),
        (own(schema.dependentRequired, key) ?? []).every((other) => keys.includes(other)),
      );
    }
    verdicts.push((schema.required ?? []).every((key) => keys.includes(key)));
  }
  if (type === "array") {
    const matches = keys.filter((key) => "contains" in schema && fits(schema.contains, value[key]) && seen.add(key));
    verdicts.push(
      keys.every((key) => covers(schema.prefixItems?.[key] ?? schema.items, key)),
      !("contains" in schema) || within(matches.length, schema.minContains ?? 1, schema.maxContains),
      within(keys.length, schema.minItems, schema.maxItems),
      !schema.uniqueItems || value.every((a, index) => value.findIndex((b) => isEqual(a, b)) === index),
    );
  }
  const rest = type === "array" ? schema.unevaluatedItems : schema.unevaluatedProperties;
  verdicts.push(keys.every((key) => seen.has(key) || covers(rest, key)));
  return verdicts.every(Boolean) ? seen : undefined;
}

/** Node's comparison also looks at `constructor`, so objects are compared as maps. */
const asMaps = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) => (typeOf(part) === "object" ? new Map(Object.entries(part)) : part));
const isEqual = (a, b) => isDeepStrictEqual(asMaps(a), asMaps(b));
