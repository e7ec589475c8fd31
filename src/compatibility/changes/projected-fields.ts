import { getAlternatives } from "../../ir/alternatives.js";
import { getDeclaredFields } from "../../ir/declared-type.js";
import { findField } from "../../ir/fields.js";
import {
  type AutomaticProjection,
  type EventDefinition,
  getMessageType,
  type Operation,
  type Program,
} from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Field } from "../../ir/types.js";
import { isRecord, type Json, toCanonicalJson } from "../../json-schema/json.js";
import { createPlanner, planMessage } from "../../projections/plan.js";
import { createConstantStep, copyStep, type Step } from "../../projections/steps.js";
import { isMarkedExperimental } from "../types/annotations.js";
import { mapSides, type VersionPair, type VersionSide, versionSides } from "../version-pair.js";

/** One version of an automatic projection from `event` to `target`. */
export interface ProjectionVersion {
  program: Program;
  event: EventDefinition;
  projection: AutomaticProjection;
  target: Operation;
}

/** A wire field that the new projection no longer fills, or fills from another source. */
export interface ProjectedFieldChange {
  /** The path from the root of the wire message, such as `params.items[].name`. */
  wirePath: string;
  isExperimental: boolean;
  /** Set when the field is still sent. Each is a path such as `payload.id`, or a constant as JSON. */
  sources?: VersionPair<string>;
}

/** A step, with the path of the value that it converts and the union variant that it applies to. */
interface LocatedStep {
  step: Step;
  source: readonly string[];
  variant?: string | undefined;
}

/** One position in the wire message: the steps that may fill it and the types that declare it. */
interface WirePosition {
  path: string;
  steps: VersionPair<LocatedStep[]>;
  types: VersionPair<TypeReference[]>;
  isExperimental: boolean;
}

const elementKey = Symbol("[]");
const mapValueKey = Symbol(".*");
type ChildKey = string | symbol;
type Declaration = Pick<Field, "type" | "required">;

/** Returns the steps that build a value, following each read, call and choice. */
function resolveStep(located: LocatedStep): LocatedStep[] {
  const { step, source, variant } = located;
  if (step.kind === "call") return resolveStep({ source, variant, step: step.conversion.step });
  if (step.kind === "read") {
    const root = step.root === "value" ? source : [step.root];
    return resolveStep({ step: step.step, source: [...root, ...step.path], variant });
  }
  if (step.kind !== "choice") return [located];
  const arms = step.arms.flatMap(({ test, step: armStep, isUnknownVariant }) => {
    if (isUnknownVariant || (test.by === "value" && test.value === null)) return [];
    const armVariant = test.by === "tag" || test.by === "key" ? (variant ?? test.name) : variant;
    return resolveStep({ step: armStep, source, variant: armVariant });
  });
  // In an open union, `otherwise` only copies the members that are not declared.
  const hasFallback = step.otherwise !== undefined && !(step.open && step.otherwise === copyStep && arms.length > 0);
  return hasFallback ? [...arms, ...resolveStep({ step: step.otherwise!, source, variant })] : arms;
}

function getChildSteps(step: Step): [ChildKey, Step][] {
  if (step.kind === "list") return [[elementKey, step.each]];
  if (step.kind === "tuple") return [...step.prefix, step.rest].map((itemStep) => [elementKey, itemStep]);
  if (step.kind === "constant" && isRecord(step.value)) {
    return Object.entries(step.value).map(([name, value]) => [name, createConstantStep(value as Json)]);
  }
  if (step.kind !== "object") return [];
  return [
    ...step.fields.map(({ name, step: fieldStep }): [ChildKey, Step] => [name, fieldStep]),
    ...step.maps.map(({ each }): [ChildKey, Step] => [mapValueKey, each]),
  ];
}

/** Returns the declarations of the child `key` in every alternative of `parents`. */
function findDeclarations(parents: readonly TypeReference[], key: ChildKey): Declaration[] {
  const graphsByType = new Map(parents.flatMap(getAlternatives).map(({ type, reference }) => [type, reference.graph]));
  return [...graphsByType].flatMap(([type, graph]): Declaration | Declaration[] => {
    if (typeof key === "string") return getDeclaredFields(graph, type).get(key) ?? [];
    const children: TypeReference[] = [];
    if (key === elementKey && type.kind === "array") children.push(...type.prefix, type.items);
    if (key === mapValueKey && type.kind === "object") {
      children.push(...type.patterns.map((pattern) => pattern.type), type.rest ?? graph.never);
    }
    return children.map((child) => ({ type: child, required: false }));
  });
}

/** Traverses the plans of two versions of a projection in parallel. */
class PlanComparison {
  readonly changes = new Map<string, ProjectedFieldChange>();
  readonly #visited = new Map<Step, Set<Step>>();

  constructor(readonly versions: VersionPair<ProjectionVersion>) {}

  compare(position: WirePosition): void {
    const steps = mapSides((side) => position.steps[side].flatMap(resolveStep));
    const isNamed = ({ variant }: LocatedStep) => variant !== undefined;
    for (const oldStep of steps.old) {
      // A variant that the new event lacks is a change to the event, and is reported there.
      const matchesByVariant = isNamed(oldStep) && steps.new.some(isNamed);
      const newSteps = steps.new.filter(({ variant }) => !matchesByVariant || variant === oldStep.variant);
      if (newSteps.length === 0) continue;
      if (oldStep.step.kind === "copy") this.#compareCopy(position, oldStep);
      else if (!newSteps.some(({ step }) => step.kind === "copy") && this.#markVisited(oldStep, newSteps)) {
        this.#compareChildren(position, oldStep, newSteps);
      }
    }
    if (steps.old.length === 1 && steps.new.length === 1) {
      this.#compareSources(position, { old: steps.old[0]!, new: steps.new[0]! });
    }
  }

  /** Returns false if these steps were compared before, which ends recursion. */
  #markVisited(oldStep: LocatedStep, newSteps: readonly LocatedStep[]): boolean {
    const comparedSteps = this.#visited.getOrInsert(oldStep.step, new Set());
    const previousCount = comparedSteps.size;
    for (const { step } of newSteps) comparedSteps.add(step);
    return comparedSteps.size > previousCount;
  }

  #compareChildren(parent: WirePosition, oldStep: LocatedStep, newSteps: readonly LocatedStep[]): void {
    const locateChildren = ({ step, source }: LocatedStep) =>
      getChildSteps(step).map(([key, child]) => ({ key, step: child, source }));
    const newChildren = Map.groupBy(newSteps.flatMap(locateChildren), ({ key }) => key);
    for (const [key, oldChildren] of Map.groupBy(locateChildren(oldStep), (child) => child.key)) {
      const declarations = mapSides((side) => findDeclarations(parent.types[side], key));
      const types = mapSides((side) => declarations[side].map(({ type }) => type));
      const path = parent.path + (typeof key === "string" ? `.${key}` : key.description);
      const isMarked = types.old.length > 0 && types.old.every(isMarkedExperimental);
      const isExperimental = parent.isExperimental || isMarked;
      const newChildSteps = newChildren.get(key);
      if (newChildSteps) {
        this.compare({ path, steps: { old: oldChildren, new: newChildSteps }, types, isExperimental });
      } else if (key !== elementKey && !declarations.old.some(({ required }) => required)) {
        // The loss of a required field already shows in the schema of the wire message.
        this.#report(path, isExperimental);
      }
    }
  }

  /** A value that was copied whole, into a field of type `unknown`, loses whatever is newly dropped inside it. */
  #compareCopy({ path, isExperimental }: WirePosition, { source }: LocatedStep): void {
    const { old: oldVersion, new: newVersion } = this.versions;
    const prefix = `${source.join(".")}.`;
    for (const dropped of newVersion.projection.drop) {
      const sourcePath = `payload.${dropped}`;
      if (!sourcePath.startsWith(prefix) || oldVersion.projection.drop.includes(dropped)) continue;
      if (!this.#hasSource("old", sourcePath.split("."))) continue;
      this.#report(`${path}.${sourcePath.slice(prefix.length)}`, isExperimental);
    }
  }

  #compareSources({ path, isExperimental }: WirePosition, steps: VersionPair<LocatedStep>): void {
    const isScalar = ({ step }: LocatedStep) => step.kind === "copy" || step.kind === "constant";
    const inputPrefix = `.${this.versions.new.program.binding.layout.input}.`;
    if (!isScalar(steps.old) || !isScalar(steps.new) || !path.startsWith(inputPrefix)) return;
    const sources = mapSides((side) => {
      const { step, source } = steps[side];
      return step.kind === "constant" ? toCanonicalJson(step.value) : source.join(".");
    });
    if (sources.old === sources.new) return;
    // A source that no longer exists was renamed or moved, unless a constant replaced it.
    const isMoved =
      steps.old.step.kind === "copy" && steps.new.step.kind === "copy" && !this.#hasSource("new", steps.old.source);
    const isSet = versionSides.some((side) =>
      Object.keys(this.versions[side].projection.set).some((key) => `${path}.`.startsWith(`${inputPrefix}${key}.`)),
    );
    if (!isMoved && isSet) this.#report(path, isExperimental, sources);
  }

  /** Whether a path such as `payload.items.name` exists in one version. Arrays and maps add no segment. */
  #hasSource(side: VersionSide, [root, ...names]: readonly string[]): boolean {
    const { program, event } = this.versions[side];
    if (root === "event") return true;
    if (root === "context") return findField(program.contextType, names) !== undefined;
    let types = [event.input ?? program.graph.never];
    for (const name of names) {
      const parents = new Set(types);
      for (const parent of parents) {
        const items = [elementKey, mapValueKey].flatMap((key) => findDeclarations([parent], key));
        for (const item of items) parents.add(item.type);
      }
      types = findDeclarations([...parents], name).map(({ type }) => type);
    }
    return types.length > 0;
  }

  #report(path: string, isExperimental: boolean, sources?: VersionPair<string>): void {
    this.changes.set(path, { wirePath: path.slice(1), isExperimental, ...(sources && { sources }) });
  }
}

/** Returns the wire fields that the old projection fills and the new one omits or fills from another source. */
export function compareProjectedFields(versions: VersionPair<ProjectionVersion>): ProjectedFieldChange[] {
  const steps = mapSides((side) => {
    const { program, event, projection, target } = versions[side];
    const plan = planMessage(createPlanner(program, projection, target), event, event.source.path);
    return [{ step: plan.message, source: [] }];
  });
  const comparison = new PlanComparison(versions);
  const types = mapSides((side) => [getMessageType(versions[side].program, versions[side].target)]);
  comparison.compare({ path: "", steps, types, isExperimental: false });
  return [...comparison.changes.values()];
}
