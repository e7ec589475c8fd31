import type { ArrayType } from "../../ir/types.js";
import type { Json } from "../../json-schema/json.js";
import { createSample } from "../../samples/create-sample.js";
import { getOtherSide, mapSides, type VersionPair } from "../version-pair.js";
import type { WitnessCandidates } from "../witnesses/candidates.js";
import { createArray } from "../witnesses/values.js";
import { compareAnnotations, compareExperimentalFlags } from "./annotations.js";
import { describeLimitChange } from "./descriptions.js";
import { extendLocation, type TypeComparison } from "./type-comparison.js";

/** Compares the limits of two array types, each index of their prefixes, and their remaining items. */
export function compareArrays(comparison: TypeComparison, types: VersionPair<ArrayType>): void {
  const text = describeLimitChange(types);
  if (text) {
    comparison.report({
      code: "limits-changed",
      text,
      findCandidates: (writer) => findLimitCandidates(types[writer], types[getOtherSide(writer)]),
    });
  }

  const prefixLength = Math.max(types.old.prefix.length, types.new.prefix.length);
  const comparedLength = Math.min(prefixLength + 1, types.old.maxItems, types.new.maxItems);
  for (let index = 0; index < comparedLength; index++) {
    const itemTypes = mapSides((side) => types[side].prefix[index] ?? types[side].items);
    const location =
      index < prefixLength
        ? extendLocation(comparison.location, `[${index}]`, "prefixItems", index)
        : extendLocation(comparison.location, "[]", "items");
    compareExperimentalFlags(comparison, itemTypes, location);
    compareAnnotations(comparison, itemTypes, location);
    comparison.compareChild(itemTypes, location, {
      wrap: (writer, item) => createArray(types[writer], index + 1, new Map([[index, item]])),
    });
  }
}

function findLimitCandidates(writerType: ArrayType, readerType: ArrayType): WitnessCandidates | undefined {
  const canBeTooShort = writerType.minItems < readerType.minItems;
  const canBeTooLong = writerType.maxItems > readerType.maxItems;
  const canHaveDuplicates = readerType.unique && !writerType.unique && writerType.maxItems > 1;
  if (!canBeTooShort && !canBeTooLong && !canHaveDuplicates) return undefined;
  return {
    *generate() {
      if (canBeTooShort) yield createArray(writerType, 0);
      if (canBeTooLong) yield createArray(writerType, readerType.maxItems + 1);
      if (canHaveDuplicates) yield createArrayWithDuplicate(writerType);
    },
  };
}

function createArrayWithDuplicate(type: ArrayType): Json[] | undefined {
  const item = createSample(type.prefix[0] ?? type.items, "minimal", "item");
  return item === undefined ? undefined : createArray(type, 2, new Map([item, item].entries()));
}
