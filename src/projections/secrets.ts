import { isRecord, type Json, getOwn } from "../json-schema/json.js";
import { getEvents, type Message, type Program, getProjectionTargets } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import {
  containsType,
  expandTypes,
  getFieldTypes,
  getItemTypes,
  hasSecretMark,
  isMarkedSecret,
} from "./value-schemas.js";
import { planProjection } from "./plan.js";
import { type Choice, copyStep, createObjectStep, createReadStep, type Read, type Step } from "./steps.js";

/** One way in which a projection produces a wire value: `step`, applied to a source value that `types` describe. */
export interface ValueOrigin {
  event: Message;
  step: Step;
  types: readonly TypeReference[];
  /** The tag of the source value, when a choice has selected its variant. */
  variant?: Json;
  /** The source value is the whole payload or context, so the wire value may also hold fields from elsewhere. */
  isRoot?: boolean;
}

/** An origin with its reads, calls and choices resolved, and its types expanded. */
export interface ResolvedOrigin extends ValueOrigin {
  isSecret: boolean;
}

const secretSchema = { secret: true };

/** Returns a type that accepts any value and is marked secret. */
const getSecretType = ({ graph }: Program): TypeReference => graph.getReference(secretSchema);

/** Names the input of the projection of `event` that contains a secret, if there is one. */
export function findSecretInput({ contextType }: Program, event: Message): "payload" | "context" | undefined {
  if (event.input && containsType([event.input], isMarkedSecret)) return "payload";
  return containsType([contextType], isMarkedSecret) ? "context" : undefined;
}

/** Returns the targets of a manual projection that may receive a secret, and whose input has no `secret` mark. */
export function findExposedTargets(program: Program, event: Message): Message[] {
  if (event.projection?.kind !== "manual" || !findSecretInput(program, event)) return [];
  return getProjectionTargets(program, event).filter(
    ({ input }) => input !== undefined && !containsType([input], hasSecretMark),
  );
}

const originsByProgram = new WeakMap<Program, Map<Message, ValueOrigin[]>>();

/** Returns the origins of the wire message `target`, envelope included, for each event whose projection reads a secret. */
export function getMessageOrigins(program: Program, target: Message): readonly ValueOrigin[] {
  return originsByProgram.getOrInsertComputed(program, collectOrigins).get(target) ?? [];
}

function collectOrigins(program: Program): Map<Message, ValueOrigin[]> {
  const origins = new Map<Message, ValueOrigin[]>();
  const add = (target: Message, origin: ValueOrigin) => origins.getOrInsert(target, []).push(origin);
  for (const event of getEvents(program)) {
    if (!findSecretInput(program, event)) continue;
    const { plans } = planProjection(program, event);
    for (const { to, message } of plans) add(to, { event, step: message, types: [] });

    // `record` accepts a definition with errors. Without a plan, any part of the input may be the secret.
    const hasFailedPlan = event.projection?.kind === "automatic" && plans.length === 0;
    const untrackedTargets = hasFailedPlan ? getProjectionTargets(program, event) : findExposedTargets(program, event);
    const step = createObjectStep([
      { name: program.binding.layout.input, step: createReadStep("value", [], copyStep) },
    ]);
    for (const target of untrackedTargets) add(target, { event, step, types: [getSecretType(program)], isRoot: true });
  }
  return origins;
}

/** Resolves `origins` for the wire `value`. Its tag excludes the arms of a choice that cannot have produced it. */
export function resolveOrigins(program: Program, origins: readonly ValueOrigin[], value: Json): ResolvedOrigin[] {
  return origins.flatMap((origin): ResolvedOrigin[] => {
    const { step, isRoot } = origin;
    if (step.kind === "read") return resolveOrigins(program, [followRead(program, origin, step)], value);
    if (step.kind === "call") return resolveOrigins(program, [{ ...origin, step: step.conversion.step }], value);

    const types = expandTypes(origin.types, step.kind === "copy" ? value : (origin.variant ?? null));
    const hasSecretSource = types.some(isMarkedSecret);
    if (step.kind === "choice" && !hasSecretSource) {
      return resolveOrigins(program, getArmOrigins(origin, step, value), value);
    }
    const isMixedObject = isRoot === true && step.kind === "object" && step.maps.length === 0;
    const isSecret = hasSecretSource && step.kind !== "constant" && !isMixedObject;
    return [{ ...origin, types, isSecret }];
  });
}

function followRead(program: Program, origin: ValueOrigin, { root, path, step }: Read): ValueOrigin {
  const { event } = origin;
  const rootTypes = {
    value: origin.types,
    payload: [event.input ?? program.graph.any],
    context: [program.contextType],
    event: [],
  };
  let types: readonly TypeReference[] = rootTypes[root];
  let variant = root === "value" ? (origin.variant ?? null) : null;
  for (const name of path) {
    const parents = expandTypes(types, variant);
    types = parents.some(isMarkedSecret) ? [getSecretType(program)] : getFieldTypes(parents, name);
    variant = null;
  }
  return { event, step, types, variant, isRoot: path.length === 0 && root !== "value" };
}

function getArmOrigins(origin: ValueOrigin, { arms, otherwise }: Choice, value: Json): ValueOrigin[] {
  const armOrigins = arms.map(({ test, step }) => ({
    ...origin,
    step,
    ...(test.by === "tag" && { variant: { [test.tag]: test.name } }),
  }));
  const allOrigins = otherwise ? [...armOrigins, { ...origin, step: otherwise }] : armOrigins;
  // A value with an unknown tag could be from any arm.
  if (!allOrigins.some((arm) => compareTag(arm, value) === "equal")) return allOrigins;
  return allOrigins.filter((arm) => compareTag(arm, value) !== "different");
}

/** Compares the tag that an arm writes with the tag of the wire `value`. */
function compareTag({ step, variant }: ValueOrigin, value: Json): "equal" | "different" | "unknown" {
  const armStep = step.kind === "call" ? step.conversion.step : step;
  if (armStep.kind !== "object" || !isRecord(value) || !isRecord(variant)) return "unknown";
  const matches = armStep.fields.flatMap(({ name, step: fieldStep }) => {
    if (fieldStep.kind === "constant") {
      return typeof fieldStep.value === "string" ? getOwn(value, name) === fieldStep.value : [];
    }
    const isCopy = fieldStep.kind === "read" && fieldStep.root === "value" && fieldStep.step.kind === "copy";
    const copiedTag = isCopy ? getOwn(variant, fieldStep.path.join(".")) : undefined;
    return copiedTag === undefined ? [] : getOwn(value, name) === copiedTag;
  });
  if (matches.length === 0) return "unknown";
  return matches.every(Boolean) ? "equal" : "different";
}

/** Returns the origins of the field `key` of a wire object. */
export function getFieldOrigins(parents: readonly ResolvedOrigin[], key: string): ValueOrigin[] {
  return parents.flatMap((parent): ValueOrigin[] => {
    const { event, step, types, variant = null } = parent;
    if (step.kind === "copy") return [{ event, step, types: getFieldTypes(types, key) }];
    if (step.kind !== "object") return [];
    const field = step.fields.find(({ name }) => name === key);
    if (field) return [{ event, step: field.step, types, variant, isRoot: parent.isRoot === true }];
    return step.maps.map(({ each }) => ({ event, step: each, types: getFieldTypes(types, key) }));
  });
}

/** Returns the origins of the item at `index` of a wire array. */
export function getItemOrigins(parents: readonly ResolvedOrigin[], index: number): ValueOrigin[] {
  return parents.flatMap(({ event, step, types: parentTypes }): ValueOrigin[] => {
    const types = getItemTypes(parentTypes, index);
    if (step.kind === "copy") return [{ event, step, types }];
    if (step.kind === "list") return [{ event, step: step.each, types }];
    return step.kind === "tuple" ? [{ event, step: step.prefix[index] ?? step.rest, types }] : [];
  });
}
