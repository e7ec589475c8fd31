import { getChildLocation } from "../diagnostics/source-location.js";
import { findClosestName } from "../diagnostics/format-text.js";
import { getAlternatives } from "../ir/alternatives.js";
import { findField, getSimilarPaths } from "../ir/fields.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Field } from "../ir/types.js";
import { getOwn, type Json } from "../json-schema/json.js";
import type { Schema } from "../json-schema/schema.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { collectCandidates, findCandidates, planRead, type SourceCandidate } from "./candidates.js";
import type { ConversionSite, Planner } from "./planner.js";
import { createObjectStep, type Root, type Step } from "./steps.js";

const eventSchema: Schema = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };

/** Plans the wire field `field` if `set` names it or one of its descendants. Otherwise returns `undefined`. */
export function planSetField(
  planner: Planner,
  field: Field,
  scopes: SourceCandidate[][],
  site: ConversionSite,
  payload: TypeReference,
): Step | undefined {
  const { set } = planner.projection;
  const key = site.wirePath.join(".");
  const source = getOwn(set, key);
  if (source !== undefined) {
    planner.appliedSetKeys.push(key);
    const entrySite = { ...site, location: getChildLocation(site.location, "set", key) };
    if (typeof source === "string") return planSourcePath(planner, source, field, entrySite, payload);
    return planConstant(planner, source.const, field, entrySite);
  }
  if (!Object.keys(set).some((otherKey) => otherKey.startsWith(`${key}.`))) return undefined;
  const objectTypes = getAlternatives(field.type).flatMap(({ type }) => (type.kind === "object" ? [type] : []));
  if (objectTypes.length === 0) return undefined;

  // The fields that `set` does not name come from the payload field of the same name, or else from the top level.
  const parent = findCandidates(field.name, scopes).find(({ root }) => root !== "context");
  const innerScope = parent ? collectCandidates(planner, parent) : [];
  if (parent && innerScope.length > 0) planner.usages.push({ kind: "partlyRead", path: parent.sourcePath });
  const innerScopes = [innerScope, scopes.at(-1)!];
  return planner.planBestCandidate(objectTypes, ({ fields }) =>
    createObjectStep(
      [...fields.values()].flatMap((child) => planner.recursion.planField(planner, child, innerScopes, site, payload)),
    ),
  );
}

function planConstant(planner: Planner, value: Json, field: Field, site: ConversionSite): Step {
  if (isValidValue(field.type, value)) return { kind: "constant", value, target: field.type };
  const message = `The constant ${JSON.stringify(value)} is not valid for ${planner.formatWireField(site)}`;
  return planner.report("projection-type", site, message, { fix: "Use a value of the wire field's type." });
}

/** Plans a source in `set` that is a dotted path, such as `payload.error.code`. */
function planSourcePath(
  planner: Planner,
  source: string,
  field: Field,
  site: ConversionSite,
  payload: TypeReference,
): Step {
  const properties = { event: eventSchema, payload: payload.schema, context: planner.program.contextType.schema };
  const rootsType = planner.graph.getReference({ type: "object", properties, required: Object.keys(properties) });
  const sourcePath = source.split(".");
  const match = findField(rootsType, sourcePath);
  if (!match) {
    return planner.report("unknown-field", site, `The source "${source}" in set does not exist`, {
      fix: "A source is event.id, payload.<field>, context.<field> or { const: <value> }.",
      nearest: findClosestName(source, getSimilarPaths(rootsType, sourcePath)),
    });
  }
  if (planner.isDropped(sourcePath)) {
    return planner.report("invalid-value", site, `${source} is both a source in set and listed in drop`, {
      fix: "Remove it from set or from drop.",
    });
  }
  const [root, ...path] = sourcePath as [Root, ...string[]];
  for (let length = 2; length < sourcePath.length; length++) {
    const ancestorPath = sourcePath.slice(0, length);
    const { type } = findField(rootsType, ancestorPath)!;
    planner.usages.push({ kind: "partlyRead", path: ancestorPath });
    collectCandidates(planner, { type, sourcePath: ancestorPath, root, path: ancestorPath.slice(1) });
  }
  if (match.partial) {
    planner.usages.push({ kind: "read", path: sourcePath });
    return planner.reportMismatch({ ...site, sourcePath }, "a variant of a union on its path does not declare it");
  }
  return planRead(planner, { root, path, sourcePath, type: match.type, optional: match.optional }, field, site);
}
