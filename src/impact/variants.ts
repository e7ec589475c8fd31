import { Failure } from "../diagnostics/failure.js";
import { findClosestName } from "../diagnostics/format-text.js";
import { getMergedVariants } from "../ir/classify-unions.js";
import type { TypeReference } from "../ir/type-reference.js";
import { toCanonicalJson } from "../json-schema/json.js";
import { findByName } from "../projections/pairing.js";
import {
  getEvents,
  getMessages,
  getMessageType,
  type Message,
  type Program,
  getProjectionTargets,
  messageGroups,
} from "../ir/program.js";
import { isAnnotation, mapChildren, type Schema, collectReferencedNames } from "../json-schema/schema.js";
import type { Variant } from "./impact.js";

/** A variant that a definition declares. */
export interface DefinedVariant extends Variant {
  program: Program;
  /** The whole member. Absent for the value of an enum. */
  type: TypeReference | undefined;
  /** The field that holds its name. */
  tag: string | undefined;
}

const variantCache = new WeakMap<Program, DefinedVariant[]>();

/** Returns every message of `program`, and every named member of a named enum or union. */
export function listVariants(program: Program): DefinedVariant[] {
  return variantCache.getOrInsertComputed(program, () => [
    ...listMessageVariants(program),
    ...listMemberVariants(program),
  ]);
}

const listMessageVariants = (program: Program): DefinedVariant[] =>
  getMessages(program).map((message) => {
    const { typeName: union, tag } = messageGroups[message.group];
    return { union, name: message.name, program, message, type: getMessageType(program, message), tag };
  });

function listMemberVariants(program: Program): DefinedVariant[] {
  const { graph } = program;
  return graph.declarationNames.flatMap((union) => {
    const declaration = graph.getDeclaration(union);
    const isAlias = declaration.declarationName !== undefined;
    if (isAlias) return [];
    return getMergedVariants(declaration).flatMap(({ name, reference, discriminator }) => {
      if (name === undefined) return [];
      const type = discriminator.kind === "literal" ? undefined : reference;
      const tag = discriminator.kind === "internalTag" ? discriminator.property : undefined;
      return { union, name, program, type, tag };
    });
  });
}

/** Returns the key `Union.name`, which identifies a variant within a definition. */
export const getVariantKey = ({ union, name }: Variant): string => `${union}.${name}`;

/** Resolves `name`, `Union.name` or `Union::Name` among `candidates`. Messages take precedence. */
export function findVariantsByName(name: string, candidates: readonly DefinedVariant[]): DefinedVariant[] {
  const [, union, member = ""] = /^(.+?)(?:::|\.)(.+)$/.exec(name) ?? [];
  const attempts = [
    candidates.filter(({ message }) => message?.name === name || message?.aliases.includes(name)),
    candidates.filter((variant) => variant.name === name),
    findByName(
      member,
      candidates.filter((variant) => variant.union === union),
    ),
    findByName(
      name,
      candidates.filter(({ message }) => message),
    ),
    findByName(name, candidates),
  ];
  return attempts.find((found) => found.length > 0) ?? [];
}

/** Creates the error for an unknown variant `name`, with the closest of `known` as a suggestion. */
export function createUnknownVariantError(name: string, known: readonly { name: string }[]): Failure {
  const closestName = findClosestName(
    name,
    known.map((variant) => variant.name),
  );
  return new Failure(
    `No variant is named ${name}.${closestName === undefined ? "" : ` Did you mean "${closestName}"?`}`,
  );
}

/**
 * Returns the added, changed and removed variants. A change inside a nested union counts only for that union's member.
 */
export function findChangedVariants(earlier: Program, current: Program): DefinedVariant[] {
  const indexVariants = (program: Program) =>
    new Map(listVariants(program).map((variant) => [getVariantKey(variant), variant]));
  const oldVariants = indexVariants(earlier);
  const newVariants = indexVariants(current);
  const getOldFingerprint = createFingerprinter(earlier);
  const getNewFingerprint = createFingerprinter(current);
  const changes: DefinedVariant[] = [];
  for (const [key, variant] of newVariants) {
    const oldVariant = oldVariants.get(key);
    if (!oldVariant) changes.push({ ...variant, change: "added" });
    else if (getOldFingerprint(oldVariant) !== getNewFingerprint(variant))
      changes.push({ ...variant, change: "changed" });
  }
  for (const [key, variant] of oldVariants) {
    if (!newVariants.has(key)) changes.push({ ...variant, change: "removed" });
  }
  return changes;
}

function stripAnnotations(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const kept = Object.entries(schema).filter(([keyword]) => keyword === "experimental" || !isAnnotation(keyword));
  return mapChildren(Object.fromEntries(kept), stripAnnotations);
}

function createFingerprinter(program: Program): (variant: DefinedVariant) => string {
  const { graph } = program;
  const nested = new Set(listVariants(program).map(({ union }) => union));
  const texts = new Map([...graph.schemas].map(([name, schema]) => [name, toCanonicalJson(stripAnnotations(schema))]));
  return ({ type, message }) => {
    const parts = [type?.schema ?? true, message?.output?.schema ?? true];
    const reached = new Set(parts.flatMap((part) => [...collectReferencedNames(part)]));
    for (const name of reached) if (!nested.has(name)) graph.getDependencies(name).forEach((next) => reached.add(next));
    const { scope, persistence, projection, tags, wait, experimental } = message ?? {};
    const inner = [...reached].toSorted().map((name) => (nested.has(name) ? name : texts.get(name)));
    return (
      toCanonicalJson([parts.map(stripAnnotations), scope, persistence, projection, tags, wait, experimental]) +
      inner.join()
    );
  };
}

/** Groups each event with its wire messages, and each wire message with its events. */
export function groupByProjectionChain(variants: readonly DefinedVariant[], changed = variants): DefinedVariant[][] {
  const changedByKey = new Map(changed.map((variant) => [getVariantKey(variant), variant]));
  const seen = new Set<string>();
  return variants.flatMap((variant) => {
    const { program, message } = variant;
    if (seen.has(getVariantKey(variant))) return [];
    const partners = message ? findProjectionPartners(program, message) : [];
    const chain = listVariants(program)
      .filter(
        (other) =>
          getVariantKey(other) === getVariantKey(variant) || (other.message && partners.includes(other.message)),
      )
      .map((other) => changedByKey.get(getVariantKey(other)) ?? other);
    for (const member of chain) seen.add(getVariantKey(member));
    return [chain];
  });
}

/** Returns the wire messages that an event is projected to, or the events that are projected to a wire message. */
function findProjectionPartners(program: Program, message: Message): Message[] {
  if (message.kind === "event") return getProjectionTargets(program, message);
  return getEvents(program).filter((event) => getProjectionTargets(program, event).includes(message));
}
