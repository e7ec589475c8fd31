import { getPropertyType } from "../../ir/fields.js";
import { getBaseNames } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Field, ObjectType } from "../../ir/types.js";
import type { Schema } from "../../json-schema/schema.js";
import { getOtherSide, mapSides, type VersionPair, type VersionSide } from "../version-pair.js";
import { mapCandidates, type WitnessCandidates } from "../witnesses/candidates.js";
import { createObject } from "../witnesses/values.js";
import { compareAnnotations, compareExperimentalFlags, isMarkedExperimental } from "./annotations.js";
import { compareMapEntries } from "./map-entries.js";
import { getRemovedFieldBreaks } from "./removed-fields.js";
import {
  areIdentical,
  extendLocation,
  getDeclarationLocation,
  type TypeComparison,
  type TypeLocation,
} from "./type-comparison.js";

/** Compares the fields of two object types, and then their undeclared keys. */
export function compareObjects(comparison: TypeComparison, types: VersionPair<ObjectType>): void {
  const objects = mapSides((side) => applyUnevaluatedProperties(comparison.types[side], types[side]));
  for (const [name, newField] of objects.new.fields) {
    const oldField = objects.old.fields.get(name);
    if (oldField) compareField(comparison, { old: oldField, new: newField });
    else reportUnmatchedField(comparison, objects, "new", newField);
  }
  for (const [name, oldField] of objects.old.fields) {
    if (!objects.new.fields.has(name)) reportUnmatchedField(comparison, objects, "old", oldField);
  }
  compareMapEntries(comparison, objects);
}

/** On a merged object, `unevaluatedProperties` is the type of the keys that no part declares. */
function applyUnevaluatedProperties({ graph }: TypeReference, type: ObjectType): ObjectType {
  const constraint = type.extraConstraints?.find((keywords) => "unevaluatedProperties" in keywords);
  if (!constraint || type.rest) return type;
  return { ...type, rest: graph.getReference(constraint["unevaluatedProperties"] as Schema) };
}

/** Returns the name of the declared type that `object` inherits `field` from. */
function findDeclaringType(object: TypeReference, field: Field): string | undefined {
  for (const baseName of getBaseNames(object)) {
    const base = object.graph.getDeclaration(baseName);
    const baseField = base.target.kind === "object" ? base.target.fields.get(field.name) : undefined;
    if (baseField?.type === field.type && baseField.required === field.required) {
      return findDeclaringType(base, field) ?? baseName;
    }
  }
  return undefined;
}

/** An inherited field is located in its base type, so that its change is reported once however many types extend it. */
function getFieldLocation({ types, location }: TypeComparison, side: VersionSide, field: Field): TypeLocation {
  const object = types[side];
  const baseName = findDeclaringType(object, field);
  const isBaseShared =
    baseName !== undefined && types.old.graph.schemas.has(baseName) && types.new.graph.schemas.has(baseName);
  const isInherited = isBaseShared && object.graph.getDeclaration(baseName).target !== object.target;
  const parent = isInherited ? getDeclarationLocation(baseName) : location;
  const key = field.required ? field.name : `${field.name}?`;
  return extendLocation({ ...parent, sourcePath: parent.fieldsPath }, `.${field.name}`, key);
}

const getOmissionCandidates = (object: TypeReference, fieldName: string): WitnessCandidates => ({
  generate: () => [createObject(object, fieldName, undefined)],
});

function compareField(comparison: TypeComparison, fields: VersionPair<Field>): void {
  const { name, required: isRequired } = fields.new;
  const wasRequired = fields.old.required;
  const fieldTypes = mapSides((side) => fields[side].type);
  if (wasRequired === isRequired && areIdentical(fieldTypes)) return;
  const location = getFieldLocation(comparison, "new", fields.new);
  const isExperimental = isMarkedExperimental(fieldTypes.old);
  if (wasRequired !== isRequired) {
    comparison.report({
      code: isRequired ? "field-required" : "field-optional",
      text: isRequired ? "It is now required." : "It may now be absent.",
      location,
      isExperimental,
      findCandidates: (writer) =>
        fields[writer].required ? undefined : getOmissionCandidates(comparison.types[writer], name),
    });
  }
  compareExperimentalFlags(comparison, fieldTypes, location, wasRequired);
  compareAnnotations(comparison, fieldTypes, location, { isOptional: !wasRequired && !isRequired, isExperimental });
  comparison.compareChild(fieldTypes, location, {
    wrap: (writer, value) => createObject(comparison.types[writer], name, value),
    isExperimental,
  });
}

/** Reports a field that only the version `side` declares. */
function reportUnmatchedField(
  comparison: TypeComparison,
  objects: VersionPair<ObjectType>,
  side: VersionSide,
  field: Field,
): void {
  const { types } = comparison;
  const otherSide = getOtherSide(side);
  const undeclaredType = getPropertyType(types[otherSide].graph, objects[otherSide], field.name);

  function findRejectedObjects(writer: VersionSide, writerType: TypeReference, readerType: TypeReference) {
    const fieldValues = comparison.findRejectedValues(writer, writerType, readerType);
    return mapCandidates(fieldValues, (value) => createObject(types[writer], field.name, value));
  }
  function findCandidates(writer: VersionSide): WitnessCandidates | undefined {
    if (writer === side) return undeclaredType && findRejectedObjects(writer, field.type, undeclaredType);
    if (field.required) return getOmissionCandidates(types[writer], field.name);
    if (!undeclaredType) return undefined;
    // A map writes undeclared keys. An object with fields that only tolerates other keys does not.
    const isMap = objects[writer].fields.size === 0 || undeclaredType.target.kind !== "any";
    return isMap ? findRejectedObjects(writer, undeclaredType, field.type) : undefined;
  }

  const isAdded = side === "new";
  const verb = isAdded ? "added" : "removed";
  comparison.report({
    code: `field-${verb}`,
    text: `The ${field.required ? "required" : "optional"} field was ${verb}.`,
    location: getFieldLocation(comparison, side, field),
    isExperimental: isMarkedExperimental(field.type) && !(field.required && isAdded),
    semanticBreaks: isAdded ? [] : getRemovedFieldBreaks(objects, field),
    findCandidates,
  });
}
