import type { FindCheck } from "./errors.js";
import { isRecord, getOwn } from "./forms.js";

/** How one field or array element is read. */
export interface Slot {
  /** The name of the rule that converts the value. */
  rule?: string;
  /** Set for a `lenient` value: the name of its validator in the table `parts`. */
  check?: string;
  /** Only an invalid `null` is replaced. */
  isNullOnly?: boolean;
  /** Replaces a `lenient` field that fails `check`. */
  default?: unknown;
}

/** Converts each property by its slot in `fields`, or else in `patterns`, or else by `rest`. */
export interface ObjectConversion {
  kind: "object";
  fields: Readonly<Record<string, Slot>>;
  patterns?: readonly (Slot & { pattern: string })[];
  rest?: Slot;
}

/** Converts each element by its slot in `prefix`, or else by `items`. */
export interface ArrayConversion {
  kind: "array";
  prefix?: readonly Slot[];
  items: Slot;
}

/** The first variant that accepts the value applies. Variants of different JSON types need no `check`. */
export interface UnionConversion {
  kind: "union";
  variants: readonly { rule?: string; check?: string }[];
}

/** How the values of one type are converted after parsing. */
export type ConversionRule =
  | { kind: "bigint" | "number" }
  | { kind: "tagged"; tag: string; variants: Readonly<Record<string, string>>; other?: string }
  | ObjectConversion
  | ArrayConversion
  | UnionConversion;

/** Where a decoded value differs from the parsed one. A part that no rule reaches is returned as it is. */
export interface ConversionTable {
  /** By the name of a schema table, the rule for each schema in it. */
  roots: Readonly<Record<string, Readonly<Record<string, string>>>>;
  rules: Readonly<Record<string, ConversionRule>>;
  /** Whether a valid value may need conversion too. */
  hasBigInts: boolean;
}

/** The inputs of `convertValue` that are the same for a whole message. */
export interface ConversionContext {
  rules: ConversionTable["rules"];
  checkFor: FindCheck;
  /** Whether invalid `lenient` values are replaced. */
  isLenient: boolean;
}

/** Returns `value` with the rule `ruleName` applied. The input is never changed, and unchanged parts are shared. */
export function convertValue(context: ConversionContext, ruleName: string | undefined, value: unknown): unknown {
  if (ruleName === undefined) return value;
  const rule = getOwn(context.rules, ruleName)!;
  switch (rule.kind) {
    case "bigint":
      return Number.isSafeInteger(value) ? BigInt(value as number) : value;
    case "number":
      return typeof value === "bigint" ? Number(value) : value;
    case "object":
      return isRecord(value) ? convertObject(context, rule, value) : value;
    case "array":
      return Array.isArray(value) ? convertArray(context, rule, value) : value;
    case "union":
      return convertUnion(context, rule, value);
    case "tagged": {
      const tag = isRecord(value) ? getOwn(value, rule.tag) : undefined;
      return typeof tag === "string" ? convertValue(context, getOwn(rule.variants, tag) ?? rule.other, value) : value;
    }
  }
}

const passesCheck = (context: ConversionContext, name: string, value: unknown): boolean =>
  context.checkFor("parts", name)!(value);

/** Returns `undefined` for an invalid `lenient` value that has no default. */
function convertSlot(context: ConversionContext, slot: Slot | undefined, value: unknown): unknown {
  const converted = convertValue(context, slot?.rule, value);
  if (slot?.isNullOnly && value !== null) return converted;
  if (!context.isLenient || slot?.check === undefined || passesCheck(context, slot.check, converted)) return converted;
  if (slot.default === undefined) return undefined;
  // The caller may change the decoded message, so it gets a copy of the default.
  return convertValue(context, slot.rule, JSON.parse(JSON.stringify(slot.default)));
}

function convertObject(context: ConversionContext, rule: ObjectConversion, value: Record<string, unknown>): unknown {
  const findSlot = (key: string) =>
    getOwn(rule.fields, key) ?? rule.patterns?.find(({ pattern }) => new RegExp(pattern, "u").test(key)) ?? rule.rest;
  const entries = Object.entries(value).map(
    ([key, field]) => [key, convertSlot(context, findSlot(key), field)] as const,
  );
  if (entries.every(([key, field]) => Object.is(field, value[key]))) return value;
  return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
}

function convertArray(context: ConversionContext, rule: ArrayConversion, value: unknown[]): unknown {
  const items = value.map((item, index) => convertSlot(context, rule.prefix?.[index] ?? rule.items, item));
  if (items.every((item, index) => Object.is(item, value[index]))) return value;
  return items.filter((item) => item !== undefined);
}

function convertUnion(context: ConversionContext, { variants }: UnionConversion, value: unknown): unknown {
  // A variant that accepts the value as it is wins over one that accepts it only after a replacement.
  const exact = variants.find(({ check }) => check !== undefined && passesCheck(context, check, value));
  if (exact) return convertValue(context, exact.rule, value);
  for (const { rule, check } of variants) {
    const converted = convertValue(context, rule, value);
    if (converted !== value && (check === undefined || passesCheck(context, check, converted))) return converted;
  }
  return value;
}
