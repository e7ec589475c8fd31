import { findField } from "../ir/fields.js";
import type { Program } from "../ir/program.js";
import type { FieldPath, Metric, ProtocolPromise, Selector, Selectors, Witness } from "../ir/promises.js";
import type { TypeReference } from "../ir/type-reference.js";
import { canHaveValue, getSelectedOperations, getSelectedType, getTypesAtPath } from "../validation/selector-types.js";
import { getStableValue } from "./opt-in.js";

/** Returns the promises of `full` without experimental messages and values. A promise that requires one is omitted. */
export function createStablePromises(full: Program, stable: Program): Map<string, ProtocolPromise> {
  const promises = new Map<string, ProtocolPromise>();
  for (const [name, promise] of full.promises) {
    const witness = createStableWitness(full, stable, promise.witness);
    if (witness) promises.set(name, { ...promise, witness });
  }
  for (const { witness } of promises.values()) {
    if (witness.kind === "lifecycle" && !promises.has(witness.within ?? "")) witness.within = undefined;
  }
  return promises;
}

/** The same for metrics. */
export function createStableMetrics(full: Program, stable: Program): Map<string, Metric> {
  const metrics = new Map<string, Metric>();
  for (const [name, metric] of full.metrics) {
    const from = createStableSelectors(full, stable, metric.from);
    const to = createStableSelectors(full, stable, metric.to);
    if (from.length > 0 && to.length > 0) metrics.set(name, { ...metric, from, to });
  }
  return metrics;
}

function createStableWitness(full: Program, stable: Program, witness: Witness): Witness | undefined {
  if (witness.kind === "test") return witness;
  const toStable = (selectors: Selectors) => createStableSelectors(full, stable, selectors);
  function replaceSelectors(required: Record<string, Selectors>, optional = {}): Witness | undefined {
    const isComplete = Object.values(required).every((selectors) => selectors.length > 0);
    return isComplete ? { ...witness, ...required, ...optional } : undefined;
  }
  switch (witness.kind) {
    case "lifecycle": {
      const required = { open: toStable(witness.open), close: toStable(witness.close) };
      return replaceSelectors(required, { during: toStable(witness.during) });
    }
    case "reconcile":
      return replaceSelectors({ delta: toStable(witness.delta), final: toStable(witness.final) });
    default:
      return replaceSelectors({ after: toStable(witness.after), next: toStable(witness.next) });
  }
}

const createStableSelectors = (full: Program, stable: Program, selectors: Selectors): Selectors =>
  selectors.flatMap((selector) => createStableSelector(full, stable, selector) ?? []);

/** Returns the union of the types that the paths of `selector` lead into. */
function getRootType(program: Program, selector: Selector): TypeReference {
  const operations = getSelectedOperations(program, selector);
  return program.graph.createUnion(operations.map((operation) => getSelectedType(program, selector, operation)));
}

function createStableSelector(full: Program, stable: Program, selector: Selector): Selector | undefined {
  const methods = [...new Set(getSelectedOperations(stable, selector).map(({ name }) => name))];
  if (methods.length === 0) return undefined;
  const fullRoot = getRootType(full, selector);
  const stableRoot = getRootType(stable, selector);

  const where = selector.where.map(({ at, values }) => {
    const fullTypes = getTypesAtPath(fullRoot, at);
    const stableTypes = getTypesAtPath(stableRoot, at);
    const stableValues = values
      .filter((value) => canHaveValue(stableTypes, value))
      .filter((value) => fullTypes.some((type) => getStableValue(type, value) !== undefined));
    return { at, values: stableValues };
  });
  if (where.some(({ values }) => values.length === 0)) return undefined;

  // `getTypesAtPath` alone would miss a field that was removed from a map, which still accepts that key.
  const isRemoved = (path: FieldPath) => findField(fullRoot, path) && !findField(stableRoot, path);
  const isStablePath = (path: FieldPath) =>
    getTypesAtPath(stableRoot, path, where).length > 0 && !path.some((_, index) => isRemoved(path.slice(0, index + 1)));
  const paths = [...selector.key, ...where.map(({ at }) => at), ...(selector.text ? [selector.text] : [])];
  return paths.every(isStablePath) ? { ...selector, methods, where } : undefined;
}
