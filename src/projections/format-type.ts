import type { LeafType } from "../ir/types.js";

/** Formats `type` for a finding, as in "an integer (at least 0)". */
export function formatType(type: LeafType): string {
  const constraints = formatConstraints(type).filter(Boolean).join(", ");
  return constraints ? `${formatKind(type)} (${constraints})` : formatKind(type);
}

function formatKind(type: LeafType): string {
  if (type.kind === "number" && type.integer) return type.isBigInt ? "a bigint" : "an integer";
  if (type.kind === "any") return "a value of any type";
  if (type.kind === "null") return "null";
  return `${/^[aeiou]/.test(type.kind) ? "an" : "a"} ${type.kind}`;
}

const formatLengthLimits = (min: number, max: number, unit: string): (string | false)[] => [
  min > 0 && `${min} or more ${unit}`,
  max < Infinity && `${max} or fewer ${unit}`,
];

function formatConstraints(type: LeafType): (string | false)[] {
  switch (type.kind) {
    case "string":
      return [
        ...formatLengthLimits(type.minLength, type.maxLength, "characters"),
        ...type.patterns.map((pattern) => `matching ${pattern}`),
      ];
    case "array":
      return formatLengthLimits(type.minItems, type.maxItems, "items");
    case "number": {
      const { lower, upper, multiples } = type;
      return [
        lower.value > -Infinity && `${lower.exclusive ? "above" : "at least"} ${lower.value}`,
        upper.value < Infinity && `${upper.exclusive ? "below" : "at most"} ${upper.value}`,
        ...multiples.map((divisor) => `a multiple of ${divisor}`),
      ];
    }
    default:
      return [];
  }
}
