import type { TypeReference } from "./type-reference.js";
import type { Type } from "./types.js";
import { getUnknownVariants } from "./unknown-variants.js";

const results = new WeakMap<Type, boolean>();

/** Whether `reference` provably has no value: it is `never`, or it requires a part that has none. */
export const isEmptyType = (reference: TypeReference): boolean => computeEmptiness(reference, []);

/**
 * A type on a cycle is assumed to have values until its result is known. If it has none, the results that were derived
 * from `assumptions` are discarded, so that no result depends on the order of the calls.
 */
function computeEmptiness(reference: TypeReference, assumptions: Type[]): boolean {
  const type = reference.target;
  if (!results.has(type)) {
    results.set(type, false);
    const start = assumptions.push(type) - 1;
    if (hasNoValue(reference, (part) => computeEmptiness(part, assumptions))) {
      for (const assumed of assumptions.splice(start)) results.delete(assumed);
      results.set(type, true);
    }
  }
  return results.get(type)!;
}

function hasNoValue({ target, graph }: TypeReference, isEmpty: (part: TypeReference) => boolean): boolean {
  switch (target.kind) {
    case "object":
      return [...target.fields.values()].some(({ type, required }) => required && isEmpty(type));
    case "array":
      return (
        target.minItems > target.maxItems || [...target.prefix, target.items].slice(0, target.minItems).some(isEmpty)
      );
    case "union":
      if (!target.members.every(isEmpty)) return false;
      return !target.isOpen || getUnknownVariants(graph.createUnion(target.members)).length === 0;
    default:
      return target.kind === "never";
  }
}
