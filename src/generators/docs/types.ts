// Formats a type in full, as blocks of Markdown.

import { formatCodeSpan, formatMarkdownTable } from "../../diagnostics/markdown.js";
import { getAlternatives } from "../../ir/alternatives.js";
import { getCommonTag, getMergedVariants, getVariants } from "../../ir/classify-unions.js";
import { getDeclaredType } from "../../ir/declared-type.js";
import { findUsableName, getBaseNames } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Field, ObjectType, Type, UnionVariant } from "../../ir/types.js";
import { getDocumentation } from "../documented.js";
import { formatInlineReference, formatInlineType, maxInlineDepth } from "./inline-types.js";
import { formatHeading, formatLink } from "./names.js";
import { formatInlineDescription, formatJson, formatStatusLabels } from "./prose.js";

/** Formats the section of the declared type `name`. */
export function formatDeclaration(name: string, reference: TypeReference): string {
  const aliasedName = reference.declarationName;
  const body = aliasedName === undefined ? formatType(reference) : [`The same as ${formatLink("type", aliasedName)}.`];
  return [formatHeading("type", name), formatAnnotations(reference), ...body].filter(Boolean).join("\n\n");
}

/** Formats `label`, then a link to `reference` if it has a name, and otherwise its structure. */
export function formatLabeledType(label: string, reference: TypeReference): string[] {
  const name = findUsableName(reference);
  return name === undefined
    ? [`**${label}**`, ...formatType(reference)]
    : [`**${label}:** ${formatLink("type", name)}`];
}

function formatType(reference: TypeReference): string[] {
  const { graph, target } = reference;
  const type = target.kind === "object" ? getDeclaredType(graph, target) : target;
  const blocks = type.kind === "object" ? formatObject(type) : formatVariants(reference);
  if (!blocks) return [`Type: ${formatInlineType(type)}.`];
  if (reference.isOpen) blocks.push("Readers let unknown members through.");
  if (type.extraConstraints) blocks.push("The JSON Schema has further rules.");
  return blocks;
}

/** Returns `undefined` for an object without fields, which fits on one line. */
function formatObject(type: ObjectType): string[] | undefined {
  if (type.fields.size === 0) return undefined;
  const table = formatFieldTable([...type.fields.values()]);
  if (hasMapEntries(type)) return [table, `Other fields: ${formatInlineType({ ...type, fields: new Map() })}.`];
  return type.rest?.isForbidden ? [table, "No other field is allowed."] : [table];
}

/** Returns `undefined` unless `reference` is an enum or union that needs more than one line. */
function formatVariants(reference: TypeReference): string[] | undefined {
  const tag = getCommonTag(reference);
  if (tag !== undefined) return getMergedVariants(reference).flatMap((variant) => formatTaggedVariant(variant, tag));

  const type = reference.target;
  const formatTable = (rows: string[][]) => [formatMarkdownTable(["One of", "Notes"], rows)];
  if (type.kind === "union" && type.members.length > 2) {
    return formatTable(type.members.map((member) => [formatInlineReference(member), formatAnnotations(member)]));
  }
  if (type.kind !== "enum" || !type.members) return undefined;
  const rows = getVariants(reference).map(({ discriminator, reference: member }) => [
    formatJson(discriminator.kind === "literal" && discriminator.value),
    member === reference ? "" : formatAnnotations(member),
  ]);
  return formatTable(rows);
}

function formatTaggedVariant({ name: tagValue, reference }: UnionVariant, tag: string): string[] {
  const typeName = findUsableName(reference);
  const link = typeName === undefined ? "" : `: ${formatLink("type", typeName)}`;
  const title = `When ${formatCodeSpan(tag)} is ${formatJson(tagValue)}${link}. ${formatAnnotations(reference)}`;
  const blocks = [title.trim()];
  if (typeName !== undefined) return blocks;
  for (const [index, { type }] of getAlternatives(reference).entries()) {
    const fields = getFields(type).filter(({ name }) => name !== tag);
    if (index > 0) blocks.push(fields.length > 0 ? "Or:" : "Or with no other field.");
    if (fields.length > 0) blocks.push(formatFieldTable(fields));
  }
  return blocks;
}

const getFields = (type: Type): Field[] => (type.kind === "object" ? [...type.fields.values()] : []);

const hasMapEntries = ({ rest, patterns }: ObjectType): boolean =>
  patterns.length > 0 || (rest !== undefined && !rest.isForbidden);

function formatFieldTable(fields: readonly Field[]): string {
  const rows = fields.flatMap((field) => formatFieldRows(field, "", 0));
  return formatMarkdownTable(["Field", "Type", "Required", "Notes"], rows);
}

/** Returns the row of a field. If its type is an anonymous object, the rows of that object's fields follow. */
function formatFieldRows({ name, type: reference, required }: Field, prefix: string, depth: number): string[][] {
  const { target } = reference;
  const isNestedDerivedType = depth > 0 && getBaseNames(reference).length > 0;
  const isRecord = target.kind === "object" && target.fields.size > 0 && !hasMapEntries(target);
  const isExpanded = isRecord && depth < maxInlineDepth && !isNestedDerivedType && !findUsableName(reference);
  const typeText = isExpanded ? "object" : formatInlineReference(reference, isNestedDerivedType ? maxInlineDepth : 0);
  const row = [formatCodeSpan(prefix + name), typeText, required ? "yes" : "no", formatAnnotations(reference)];
  const children = isExpanded ? getFields(target) : [];
  return [row, ...children.flatMap((child) => formatFieldRows(child, `${prefix}${name}.`, depth + 1))];
}

/** Formats the annotations of `reference` as one line. */
function formatAnnotations(reference: TypeReference): string {
  const documentation = getDocumentation(reference);
  const defaultValue = reference.getAnnotation("default");
  const sentences = formatStatusLabels(documentation);
  if (reference.getAnnotation("secret")) sentences.push("**Secret.**");
  if (documentation.description) sentences.push(formatInlineDescription(documentation.description));
  if (defaultValue !== undefined) sentences.push(`Default: ${formatJson(defaultValue)}.`);
  return sentences.filter(Boolean).join(" ");
}
