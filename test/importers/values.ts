import RandExp from "randexp";
import { createRandom } from "../support/random.js";

const invalidValues = [null, true, 0, -1, 1.5, "", "stray", [], [null], {}, { type: "stray" }];

/**
 * Values for a draft-07 schema, generated without the compiler: valid ones, and ones corrupted at some depth.
 * A validator decides whether each is valid.
 */
export function createValueGenerator(root, seed) {
  const { roll, pick } = createRandom(seed);

  function createSample(schema, depth = 0) {
    if (typeof schema === "boolean" || depth > 10) return pick(invalidValues);
    if (schema.$ref) {
      const target = schema.$ref
        .split("/")
        .slice(1)
        .reduce((parent, step) => parent[step], root);
      return createSample(target, depth + 1);
    }
    const { oneOf, anyOf, allOf, ...own } = schema;
    const choice = oneOf ?? anyOf;
    const members = choice ? [pick(choice)] : allOf;
    if (members) {
      const values = [...(own.properties ? [{ ...own, type: "object" }] : []), ...members].map((s) =>
        createSample(s, depth),
      );
      return values.length === 1 ? values[0] : Object.assign({}, ...values);
    }
    if (schema.enum) return pick(schema.enum);
    if ("const" in schema) return schema.const;
    const type = pick([schema.type].flat());
    if (type === "string" && schema.pattern) {
      return Object.assign(new RandExp(schema.pattern), { randInt: (from, to) => from + roll(to - from + 1) }).gen();
    }
    if (Array.isArray(schema.items)) return schema.items.map((item) => createSample(item, depth + 1));
    if (type === "array")
      return Array.from({ length: depth > 5 ? 0 : roll(3) }, () => createSample(schema.items ?? true, depth + 1));
    if (type !== "object") return { string: "text", integer: 1, number: 2.5, boolean: true }[type] ?? null;
    const fields = Object.entries(schema.properties ?? {}).filter(
      ([name]) => schema.required?.includes(name) || (depth < 6 && roll(2)),
    );
    if (schema.additionalProperties) fields.push(["other", schema.additionalProperties]);
    return Object.fromEntries(fields.map(([name, field]) => [name, createSample(field, depth + 1)]));
  }

  function corruptValue(value) {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (keys.length === 0 || roll(8) === 0) return pick(invalidValues);
    const key = pick(keys);
    if (Array.isArray(value)) return value.with(Number(key), corruptValue(value[key]));
    const { [key]: inner, ...rest } = value;
    return pick([
      () => rest,
      () => ({ ...value, stray: 1 }),
      ...Array(3).fill(() => ({ ...value, [key]: corruptValue(inner) })),
    ])();
  }

  return (schema, samples) =>
    Array.from({ length: samples }, () => createSample(schema)).flatMap((v) => [v, corruptValue(v), corruptValue(v)]);
}
