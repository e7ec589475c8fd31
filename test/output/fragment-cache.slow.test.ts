import { test } from "vitest";
import { expectFragmentsCurrent } from "./fragment-property.js";

test.each([1, 2, 3])("cached fragments equal recomputed ones over 80 edits of seed %i", (seed) =>
  expectFragmentsCurrent(seed, 80),
);
