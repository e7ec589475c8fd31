import { getVariants } from "../ir/classify-unions.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ConversionSite, Planner } from "./planner.js";
import { type Conversion, copyStep, createReadStep, type Step } from "./steps.js";

type Paths = readonly (readonly string[])[];

/**
 * Returns the step that applies `drop` to an unknown variant of `source`, which is otherwise copied whole. Returns
 * `undefined` if `source` has no unknown tagged objects, or if `drop` names nothing inside it.
 */
export function planUnknownVariant(planner: Planner, source: TypeReference, site: ConversionSite): Step | undefined {
  if (!source.isOpen) return undefined;
  const [tag] = getVariants(source).flatMap(({ discriminator }) =>
    discriminator.kind === "internalTag" ? [discriminator.property] : [],
  );
  // The wire variant needs its tag, as a known variant does.
  const paths = planner.getDropsInside(site.sourcePath).filter(([key]) => key !== tag);
  if (tag === undefined || paths.length === 0) return undefined;
  return { kind: "call", conversion: { from: undefined, to: undefined, step: createObjectRemoval(paths, copyStep) } };
}

/** Creates the step that copies an object without `paths`, and applies `otherKeysStep` to the keys that they do not name. */
function createObjectRemoval(paths: Paths, otherKeysStep: Step): Step {
  const pathsByKey = Map.groupBy(paths, ([key]) => key!);
  const fields = [...pathsByKey].flatMap(([name, keyPaths]) => {
    if (keyPaths.some((path) => path.length === 1)) return [];
    const nestedStep = createNestedRemoval(keyPaths.map((path) => path.slice(1)));
    return { name, step: { ...createReadStep("value", [name], nestedStep), optional: true } };
  });
  const entries = { matching: undefined, notMatching: [], except: [...pathsByKey.keys()], each: otherKeysStep };
  return { kind: "object", fields, maps: [entries] };
}

/**
 * Creates the step that removes `paths` from a value of unknown type. A path in `drop` passes through arrays and maps,
 * and without a type any object can be a map, so the paths are removed at every depth.
 */
function createNestedRemoval(paths: Paths): Step {
  const conversion: Conversion = { from: undefined, to: undefined, step: copyStep };
  const call: Step = { kind: "call", conversion };
  conversion.step = {
    kind: "choice",
    arms: [
      { test: { by: "value", value: null }, step: copyStep },
      { test: { by: "type", type: "array" }, step: { kind: "list", each: call } },
      { test: { by: "type", type: "object" }, step: createObjectRemoval(paths, call) },
    ],
    otherwise: copyStep,
    open: false,
  };
  return call;
}
