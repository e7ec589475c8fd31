import { type ProtocolPromise, getSelectorGroups, type Selector } from "../../ir/promises.js";
import type { Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { getSelectedOperations, getSelectedType, getTypesAtPath } from "../../validation/selector-types.js";
import type { Variant } from "../impact.js";
import { getMessageFlow } from "./answers.js";

/** Returns the promises whose selectors match `variants`. An event matches through its projected messages. */
export function findCoveringPromises(variants: readonly Variant[]): ProtocolPromise[] {
  const flow = getMessageFlow(variants);
  const program = flow?.program ?? variants.find((variant) => variant.program)?.program;
  if (!program) return [];
  const covers = (selector: Selector) =>
    flow
      ? getSelectedOperations(program, selector).some((message) => flow.messages.includes(message))
      : variants.some((variant) => selectsMember(program, selector, variant));
  return [...program.promises.values()].filter(({ witness }) => getSelectorGroups(witness).flat().some(covers));
}

/** Tests whether a path of `selector` reaches the member's union, and its `where` does not exclude the member. */
function selectsMember(program: Program, selector: Selector, { union, name }: Variant): boolean {
  if (!program.graph.declarationNames.includes(union)) return false;
  const unionType = program.graph.getDeclaration(union).target;
  const tagPath = unionType.kind === "union" && unionType.tag ? [unionType.tag.property] : [];
  const { where, key, text = [] } = selector;

  /** The union can be a member of an untagged union, as in `Item | null`. */
  function containsUnion({ target }: TypeReference): boolean {
    if (target === unionType) return true;
    return target.kind === "union" && !target.tag && target.members.some((member) => member.target === unionType);
  }
  function allowsMember(unionPath: readonly string[]): boolean {
    const namePath = [...unionPath, ...tagPath].join(".");
    return where.every(({ at, values }) => at.join(".") !== namePath || values.includes(name));
  }

  const paths = [...key, ...where.map(({ at }) => at), text];
  const prefixes = paths.flatMap((path) => path.map((_, index) => path.slice(0, index + 1))).filter(allowsMember);
  return getSelectedOperations(program, selector).some((operation) => {
    const root = getSelectedType(program, selector, operation);
    return prefixes.some((path) => getTypesAtPath(root, path, where).some(containsUnion));
  });
}
