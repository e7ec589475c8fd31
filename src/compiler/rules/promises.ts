import { getChildLocation, getKeyLocation, getWordLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { findClosestName, formatCount } from "../../diagnostics/format-text.js";
import type { Program } from "../../ir/program.js";
import { builtInChecks, getSelectorGroups, type Selector, type Witness } from "../../ir/promises.js";
import type { Rule } from "./rule.js";

/** Reports each promise that has a built-in check's name, since a finding's code is the name of what failed. */
export const checkPromiseNames: Rule = ({ promises }) =>
  builtInChecks.flatMap((name) => {
    const promise = promises.get(name);
    if (!promise) return [];
    const message = `"${name}" is the name of a built-in check.`;
    return createFinding("name-clash", getKeyLocation(promise.source), message, {
      fix: "Give the promise another name.",
    });
  });

/** Returns all selectors, in one list for each promise and metric. */
export const getSelectorLists = ({ promises, metrics }: Program): Selector[][] => [
  ...[...promises.values()].map(({ witness }) => getSelectorGroups(witness).flat()),
  ...[...metrics.values()].map(({ from, to }) => [...from, ...to]),
];

/** Reports keys of different lengths in one promise or metric, which are never equal. */
export const checkKeyLengths: Rule = (program) =>
  getSelectorLists(program).flatMap(([first, ...others]) => {
    if (!first) return [];
    const firstRole = first.source.path.findLast((segment) => typeof segment === "string");
    return others
      .filter(({ key }) => key.length !== first.key.length)
      .map(({ key, source }) => {
        const message = `This key has ${formatCount(key.length, "path")}, but that of ${firstRole} has ${first.key.length}.`;
        const fix = "Give every selector a key of the same values, in the same order.";
        return createFinding("invalid-value", getChildLocation(source, "key"), message, { fix });
      });
  });

function findLifecycle({ promises }: Program, name: string): Extract<Witness, { kind: "lifecycle" }> | undefined {
  const witness = promises.get(name)?.witness;
  return witness?.kind === "lifecycle" ? witness : undefined;
}

/** Reports each `within` that is not another lifecycle whose key can be a prefix of this one's. */
export const checkLifecycleNesting: Rule = (program) =>
  [...program.promises.values()].flatMap(({ name, source, witness }): UnresolvedFinding[] => {
    if (witness.kind !== "lifecycle" || witness.within === undefined) return [];
    const { within } = witness;
    const location = getChildLocation(source, "lifecycle", "within");
    const reportError = (message: string, fix: string) => [createFinding("invalid-value", location, message, { fix })];
    if (!program.promises.has(within)) {
      const candidates = [...program.promises.keys()].filter(
        (other) => other !== name && findLifecycle(program, other),
      );
      const options = {
        fix: "Name another promise that has a lifecycle.",
        nearest: findClosestName(within, candidates),
      };
      return [
        createFinding(
          "unknown-promise",
          getWordLocation(location, within),
          `There is no promise "${within}".`,
          options,
        ),
      ];
    }
    const outer = findLifecycle(program, within);
    if (!outer) return reportError(`"${within}" is not a lifecycle.`, "Name a promise that has one, or remove within.");

    const ancestors = new Set([within]);
    for (const ancestor of ancestors) ancestors.add(findLifecycle(program, ancestor)?.within ?? within);
    if (ancestors.has(name))
      return reportError(`"${name}" is within itself.`, "Remove within from the outermost lifecycle.");

    // Keys are compared by position. Each message has its own paths to the values, so only the length is known here.
    const outerLength = getSelectorGroups(outer).flat()[0]?.key.length ?? 0;
    const shortSelector = witness.open.find(({ key }) => key.length < outerLength);
    if (!shortSelector) return [];
    return reportError(
      `The key of "${within}" has ${formatCount(outerLength, "path")}, but this lifecycle's has ${shortSelector.key.length}.`,
      `Begin this lifecycle's keys with the values of the key of "${within}", in the same order.`,
    );
  });
