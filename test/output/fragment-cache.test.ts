import { expect, test } from "vitest";
import { compileProgram } from "../support/definition.js";
import { createCachedGenerator, expectFragmentsCurrent } from "./fragment-property.js";

test("cached fragments equal recomputed ones over 20 edits", () => expectFragmentsCurrent(1, 20));

test("an edit recomputes only its dependents", () => {
  const run = createCachedGenerator();
  const withLeaf = (leaf) =>
    compileProgram(`
      types: { Leaf: ${leaf}, Holder: { fields: { leaf: Leaf } }, Apart: { fields: { a: string } } }
      clientNotifications: { held: { params: Holder }, apart: { params: Apart } }`);
  run(withLeaf("string"));
  expect(run(withLeaf("integer")).computedOwners).toEqual(["Holder", "Leaf", "held"]);
  expect(run(withLeaf("integer")).computedOwners).toEqual([]);
});
