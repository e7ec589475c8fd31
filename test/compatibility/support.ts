import { expect } from "vitest";
import { diffPrograms } from "../../src/compatibility/diff.js";
import { isInBothVersions, pairMessages } from "../../src/compatibility/message-pairs.js";
import { getMessageParts } from "../../src/compatibility/message-parts.js";
import { compareParts } from "../../src/compatibility/types/compare-parts.js";
import { getBreakTargets } from "../../src/compatibility/verdict.js";
import { buildProgram } from "../../src/compiler/build-program.js";
import { createDocument } from "../support/definition.js";

/** Resolves a parsed definition without running the rules, as `diff` does. */
export function resolveProgram(definition) {
  const { program, findings } = buildProgram(definition);
  return { program, findings };
}

/** Resolves a definition that must have no findings. */
export function resolveYaml(yaml) {
  const { program, findings } = resolveProgram(createDocument(yaml).parse().value);
  expect(findings).toEqual([]);
  return program;
}

/** Returns the changes between two definitions. */
export const diffYaml = (oldYaml, newYaml) => diffPrograms(resolveYaml(oldYaml), resolveYaml(newYaml));

/** Returns each change as its code followed by the targets that it breaks. */
export const getVerdicts = (oldYaml, newYaml) =>
  diffYaml(oldYaml, newYaml).map((change) => [change.code, ...getBreakTargets(change)].join(" "));

/** Returns the changes to the types of all messages, before they are classified by who writes them. */
export function findTypeChanges(oldProgram, newProgram) {
  const programs = { old: oldProgram, new: newProgram };
  const pairs = pairMessages(programs).filter(isInBothVersions);
  return compareParts(pairs.flatMap((pair) => getMessageParts(programs, pair)));
}
