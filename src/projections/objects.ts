import { findClosestName, formatList } from "../diagnostics/format-text.js";
import { getDeclaredType } from "../ir/declared-type.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Field, ObjectType } from "../ir/types.js";
import {
  collectCandidates,
  collectContextCandidates,
  findCandidates,
  planRead,
  type SourceCandidate,
} from "./candidates.js";
import { planMapEntries } from "./maps.js";
import { findByName } from "./pairing.js";
import type { ConversionSite, Planner } from "./planner.js";
import { planSetField } from "./set.js";
import { createConstantStep, type FieldStep, type Step } from "./steps.js";

interface VariantTags {
  /** The tag property of the source, which need not reach the wire. */
  sourceTag?: string | undefined;
  wireTag?: { property: string; value: string };
}

/** Plans a conversion between two objects. It always builds a new object, so that undeclared fields are never sent. */
export function planObject(
  planner: Planner,
  source: TypeReference,
  target: ObjectType,
  site: ConversionSite,
  { sourceTag, wireTag }: VariantTags = {},
): Step {
  const sourceType = getDeclaredType(planner.graph, source.target as ObjectType);
  const targetType = getDeclaredType(planner.graph, target);
  const wireFields = [...targetType.fields.values()];
  const { sourcePath, isTopLevel } = site;
  const candidates = collectCandidates(planner, { type: source, sourcePath, root: "value", path: [] }, sourceTag);
  const scopes = [isTopLevel ? [...candidates, ...collectContextCandidates(planner)] : candidates];
  const fields = wireFields.flatMap((field) => {
    if (field.name === wireTag?.property) return { name: field.name, step: createConstantStep(wireTag.value) };
    return planField(planner, field, scopes, site, isTopLevel ? source : undefined);
  });
  const unmatched = candidates.filter(({ name }) => name !== sourceTag && findByName(name, wireFields).length === 0);
  const entries = planMapEntries(planner, sourceType, targetType, unmatched, { ...site, isTopLevel: false });
  return { kind: "object", fields: [...fields, ...entries.fields], maps: entries.maps };
}

/**
 * Plans the wire field `field` from the first of `scopes` that has a source for it, and returns no step if none has.
 * `payload` is passed only where `set` applies.
 */
export function planField(
  planner: Planner,
  field: Field,
  scopes: SourceCandidate[][],
  parentSite: ConversionSite,
  payload?: TypeReference,
): FieldStep[] {
  const { name } = field;
  const site = { ...parentSite, wirePath: [...parentSite.wirePath, name], isTopLevel: false };
  const setStep = payload && planSetField(planner, field, scopes, site, payload);
  if (setStep) return [{ name, step: setStep }];

  const matches = findCandidates(name, scopes);
  if (matches.length === 1) return [{ name, step: planRead(planner, matches[0]!, field, site) }];
  const setKey = site.wirePath.join(".");
  if (matches.length > 1) {
    for (const { sourcePath } of matches) planner.usages.push({ kind: "read", path: sourcePath });
    const sources = matches.map(({ sourcePath }) => sourcePath.join("."));
    const message = `${planner.formatWireField(site)} could come from ${formatList(sources)}`;
    const alternativeFix = payload ? `, or select the source with set: { ${setKey}: ${sources[0]} }` : "";
    const fix = `Add the payload field that is not the source to drop${alternativeFix}.`;
    return [{ name, step: planner.report("projection-ambiguous", site, message, { fix }) }];
  }
  if (field.required) {
    const message = `${planner.formatWireField(site)} is required and has no source`;
    const fix = payload
      ? `Add it to the payload or the context, or name its source with set: { ${setKey}: … }.`
      : `Add the field to ${parentSite.sourcePath.join(".")}, make it optional on the wire, or use manual: true.`;
    const candidateNames = scopes.flat().map((candidate) => candidate.name);
    planner.report("projection-unsourced", site, message, { fix, nearest: findClosestName(name, candidateNames) });
  }
  return [];
}
