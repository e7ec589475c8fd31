import { getEffectiveBounds, getIntegerRange } from "../../ir/integer-formats.js";
import type { NumberType, StringType } from "../../ir/types.js";
import { isNumberAssignable, isStringAssignable } from "../../validation/assignability.js";
import { getOtherSide, mapSides, type VersionPair, type VersionSide } from "../version-pair.js";
import type { WitnessCandidates } from "../witnesses/candidates.js";
import { findValuesOutOfBounds, getBoundaryCandidates } from "../witnesses/values.js";
import { getContentBreaks } from "./annotations.js";
import { describeKeywordChange, describeLimitChange, describeTypeChange, haveSameDescription } from "./descriptions.js";
import type { TypeComparison } from "./type-comparison.js";

/** Compares the limits and formats of two string types. */
export function compareStrings(comparison: TypeComparison, types: VersionPair<StringType>): void {
  compareLimits(comparison, types, (writer) => {
    if (isStringAssignable(types[writer], types[getOtherSide(writer)])) return undefined;
    return getBoundaryCandidates(comparison.types, writer);
  });
  if (types.old.format !== types.new.format) reportUncheckedFormat(comparison, types);
}

/** Compares the limits, formats and `bigint` flags of two number types. */
export function compareNumbers(comparison: TypeComparison, types: VersionPair<NumberType>): void {
  compareLimits(comparison, types, (writer) => {
    const writerType = applyFormatRange(types[writer]);
    // A change to the reader's format is reported separately.
    const readerType = { ...types[getOtherSide(writer)], format: undefined };
    if (isNumberAssignable(writerType, readerType)) return undefined;
    const boundaryCandidates = getBoundaryCandidates(comparison.types, writer);
    return { generate: () => [...findValuesOutOfBounds(writerType, readerType), ...boundaryCandidates.generate()] };
  });
  compareNumberFormats(comparison, types);
  compareBigIntFlags(comparison, types);
}

/** Reports a change of type, as from integer to number, or else a change of limits. */
function compareLimits(
  comparison: TypeComparison,
  types: VersionPair<StringType | NumberType>,
  findCandidates: (writer: VersionSide) => WitnessCandidates | undefined,
): void {
  if (!haveSameDescription(comparison.types)) {
    comparison.report({ code: "type-changed", text: describeTypeChange(comparison.types), findCandidates });
    return;
  }
  const text = describeLimitChange(types);
  if (text) comparison.report({ code: "limits-changed", text, findCandidates });
}

/** Returns `type` with the range of its integer `format` as its bounds. */
const applyFormatRange = (type: NumberType): NumberType => ({
  ...type,
  ...getEffectiveBounds(type),
  format: undefined,
});

/** Reports a change to a `format` that validators do not check, such as `date-time` or `double`. */
function reportUncheckedFormat(comparison: TypeComparison, types: VersionPair<StringType | NumberType>): void {
  const formats = mapSides((side) => types[side].format);
  const text = describeKeywordChange("format", formats);
  comparison.report({ code: "format-changed", text, semanticBreaks: getContentBreaks("format", formats) });
}

/** Reports a change to the `format` of a number. An integer format is compared as a range. */
function compareNumberFormats(comparison: TypeComparison, types: VersionPair<NumberType>): void {
  const formats = mapSides((side) => types[side].format);
  if (formats.old === formats.new) return;
  function isUnchecked(format: string | undefined): boolean {
    if (format === undefined || getIntegerRange(format)) return false;
    // Between integer and number, `float` and `double` only restate the change of type.
    return types.old.integer === types.new.integer || (format !== "float" && format !== "double");
  }
  if (isUnchecked(formats.old) || isUnchecked(formats.new)) return reportUncheckedFormat(comparison, types);
  comparison.report({
    code: "format-changed",
    text: describeKeywordChange("format", formats),
    findCandidates(writer) {
      const readerType = types[getOtherSide(writer)];
      // The change of type is reported separately, and already breaks the reader that has the integer.
      if (!types[writer].integer && readerType.integer) return undefined;
      return findOverflowCandidates(applyFormatRange(types[writer]), readerType);
    },
  });
}

/** Returns values of `writerType` outside the range of the `format` of `readerType`, if there are any. */
function findOverflowCandidates(writerType: NumberType, readerType: NumberType): WitnessCandidates | undefined {
  const formatRange = applyFormatRange({
    ...readerType,
    integer: false,
    isBigInt: false,
    lower: { value: -Infinity, exclusive: false },
    upper: { value: Infinity, exclusive: false },
    multiples: [],
  });
  if (isNumberAssignable(writerType, formatRange)) return undefined;
  return { isCertain: true, generate: () => findValuesOutOfBounds(writerType, formatRange) };
}

/** Reports a change to `bigint`, without which a reader rejects the integers beyond 2^53. */
function compareBigIntFlags(comparison: TypeComparison, types: VersionPair<NumberType>): void {
  const flags = mapSides((side) => types[side].isBigInt);
  if (flags.old === flags.new || !types.old.integer || !types.new.integer) return;
  const writer = flags.old ? "old" : "new";
  const { lower, upper } = getEffectiveBounds(types[writer]);
  const exceedsSafeRange = lower.value < Number.MIN_SAFE_INTEGER || upper.value > Number.MAX_SAFE_INTEGER;
  const explanation = "A reader without bigint rejects integers beyond 2^53.";
  comparison.report({
    code: "bigint-changed",
    text: describeKeywordChange("bigint", flags),
    semanticBreaks: exceedsSafeRange ? [{ writer, explanation }] : [],
  });
}
