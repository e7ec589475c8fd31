import * as fc from "fast-check";
import { getAlternatives } from "../../src/ir/alternatives.js";

/** Returns an arbitrary for the values of `reference`, with some undeclared fields. A few values may be invalid. */
export function generateValues(reference, depth = 0) {
  if (depth > 5) return fc.constantFrom([], {}, null);
  const generateChild = (child) => fc.constant(null).chain(() => generateValues(child, depth + 1));
  const leaves = getAlternatives(reference).map(({ type }) => {
    switch (type.kind) {
      case "enum":
        return fc.constantFrom(...type.values);
      case "string":
        return fc.string();
      case "number":
        return fc.integer();
      case "boolean":
        return fc.boolean();
      case "array": {
        const minLength = Math.max(0, type.minItems - type.prefix.length);
        const rest = fc.array(generateChild(type.items), {
          minLength,
          maxLength: Math.min(2, type.maxItems - type.prefix.length),
        });
        return fc.tuple(fc.tuple(...type.prefix.map(generateChild)), rest).map((parts) => parts.flat());
      }
      case "object": {
        const undeclaredFields = type.rest?.isForbidden
          ? []
          : [{ name: "x1", type: type.patterns[0]?.type ?? type.rest ?? reference.graph.any }];
        const entries = [...type.fields.values(), ...undeclaredFields].map(({ name, type: child, required }) => {
          const entry = generateChild(child).map((value) => [[name, value]]);
          return required ? entry : fc.oneof(fc.constant([]), entry);
        });
        return fc.tuple(...entries).map((all) => Object.fromEntries(all.flat()));
      }
      default:
        return fc.constantFrom(null, ...(type.kind === "any" ? [1, "s", { a: [] }] : []));
    }
  });
  return fc.oneof(...leaves, ...(reference.isOpen ? [fc.constantFrom("new", { type: "new" })] : []));
}
