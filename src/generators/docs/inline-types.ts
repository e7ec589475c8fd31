// Formats a type as one line of Markdown, with a link for each declared type in it.

import { escapeMarkdown, formatCodeSpan } from "../../diagnostics/markdown.js";
import { findUsableName, getBaseNames } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, Bound, ObjectType, Type } from "../../ir/types.js";
import { formatLink } from "./names.js";
import { formatJson } from "./prose.js";

/** An anonymous type that is nested more deeply is written as an ellipsis. */
export const maxInlineDepth = 4;

const extraConstraintsLabel = "with further rules in the JSON Schema";

/** Formats `reference` as a link if it has a name, and otherwise as its structure. */
export function formatInlineReference(reference: TypeReference, depth = 0): string {
  const name = findUsableName(reference);
  if (name !== undefined) return formatLink("type", name);
  // Derived types can contain each other, so a nested one is not expanded.
  const baseLinks = depth > 1 ? getBaseNames(reference).map((baseName) => formatLink("type", baseName)) : [];
  if (baseLinks.length > 0) return `${baseLinks.join(" and ")} (${extraConstraintsLabel})`;
  return depth > maxInlineDepth ? "…" : formatInlineType(reference.target, depth);
}

/** Formats the structure of `type`, then its constraints in parentheses. */
export function formatInlineType(type: Type, depth = 0): string {
  const structure = formatStructure(type, (child) => formatInlineReference(child, depth + 1));
  const constraints = formatConstraints(type);
  return constraints.length > 0 ? `${structure} (${constraints.join(", ")})` : structure;
}

type FormatChild = (child: TypeReference) => string;

function formatStructure(type: Type, formatChild: FormatChild): string {
  switch (type.kind) {
    case "any":
      return "any value";
    case "never":
      return "no value";
    case "number":
      return type.integer ? "integer" : "number";
    case "enum":
      return type.values.map(formatJson).join(" or ");
    case "union":
      return type.members.map(formatChild).join(" or ");
    case "array":
      return formatArray(type, formatChild);
    case "object":
      return formatObject(type, formatChild);
    default:
      return type.kind;
  }
}

function formatArray({ prefix, items, maxItems }: ArrayType, formatChild: FormatChild): string {
  const needsParentheses = items.target.kind === "union" && !items.declarationName;
  const itemType = needsParentheses ? `(${formatChild(items)})` : formatChild(items);
  if (prefix.length === 0) return `array of ${itemType}`;
  const elements = prefix.map(formatChild);
  if (maxItems > prefix.length) elements.push(`any number of ${itemType}`);
  return `\\[${elements.join(", ")}\\]`;
}

function formatObject({ fields, patterns, rest }: ObjectType, formatChild: FormatChild): string {
  const members = [...fields.values()].map(
    ({ name, required, type }) => `${formatCodeSpan(name)}${required ? "" : "?"}: ${formatChild(type)}`,
  );
  for (const { pattern, type } of patterns)
    members.push(`keys matching ${formatCodeSpan(pattern)}: ${formatChild(type)}`);
  if (rest && !rest.isForbidden) members.push(`any key: ${formatChild(rest)}`);
  return members.length > 0 ? `{ ${members.join(", ")} }` : "empty object";
}

function formatConstraints(type: Type): string[] {
  const constraints: string[] = [];
  function addLength(min: number, max: number): void {
    if (min > 0) constraints.push(`length at least ${min}`);
    if (max < Infinity) constraints.push(`length at most ${max}`);
  }
  function addBound({ value, exclusive }: Bound, inclusiveLabel: string, exclusiveLabel: string): void {
    if (Number.isFinite(value)) constraints.push(`${exclusive ? exclusiveLabel : inclusiveLabel} ${value}`);
  }

  if ("format" in type && type.format) constraints.push(escapeMarkdown(type.format));
  if (type.kind === "array") {
    addLength(type.minItems, type.maxItems);
    if (type.unique) constraints.push("unique");
  } else if (type.kind === "string") {
    addLength(type.minLength, type.maxLength);
    constraints.push(...type.patterns.map((pattern) => `matching ${formatCodeSpan(pattern)}`));
  } else if (type.kind === "number") {
    addBound(type.lower, "at least", "above");
    addBound(type.upper, "at most", "below");
    constraints.push(...type.multiples.map((divisor) => `a multiple of ${divisor}`));
  }
  if ("isOpen" in type && type.isOpen) constraints.push("open");
  if (type.extraConstraints) constraints.push(extraConstraintsLabel);
  return constraints.filter(Boolean);
}
