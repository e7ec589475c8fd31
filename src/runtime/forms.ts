import { toCanonicalText } from "./comparisons.js";

/** One structure that a value can have. Children are keys of `Forms`, and an absent child accepts anything. */
export interface Form {
  type?: string;
  values?: readonly unknown[];
  /** Inclusive limits on a number, or on the length of a string or an array. */
  min?: number;
  max?: number;
  /** The numbers that an exclusive limit rejects. */
  except?: readonly number[];
  multiples?: readonly number[];
  patterns?: readonly string[];
  required?: readonly string[];
  fields?: Readonly<Record<string, string>>;
  prefix?: readonly string[];
  /** Undeclared keys, or the elements after the prefix. */
  rest?: string;
}

/** The forms of each type, by name. */
export type Forms = Readonly<Record<string, readonly Form[]>>;

/** Returns an own property of `record`, never an inherited one. */
export const getOwn = <T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  record !== undefined && Object.prototype.hasOwnProperty.call(record, key) ? record[key] : undefined;

/** Whether `value` is a JSON object. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether `values` has an item that is equal to `value` as JSON. */
export const includesJson = (values: readonly unknown[], value: unknown): boolean =>
  values.some(
    (other) => other === value || (typeof other === "object" && toCanonicalText(other) === toCanonicalText(value)),
  );

/** Returns how many parts of `value` the best of `forms` declares, or -Infinity if none of them matches. */
export const getMatchScore = (table: Forms, forms: readonly Form[], value: unknown): number =>
  Math.max(
    ...forms.map((form) => (matchesShallowly(form, value) ? countDeclaredParts(table, form, value) : -Infinity)),
  );

function getJsonType(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return typeof value === "bigint" ? "number" : typeof value;
}

function matchesShallowly(form: Form, value: unknown): boolean {
  const type = getJsonType(value);
  if ((form.type ?? type) !== type || (form.values && !includesJson(form.values, value))) return false;
  if (isRecord(value)) return (form.required ?? []).every((key) => getOwn(value, key) !== undefined);
  const size = typeof value === "string" || Array.isArray(value) ? Array.from(value).length : Number(value);
  if (size < (form.min ?? size) || size > (form.max ?? size) || form.except?.includes(size)) return false;
  return (
    (form.multiples ?? []).every((divisor) => Number.isInteger(size / divisor)) &&
    (form.patterns ?? []).every((pattern) => new RegExp(pattern, "u").test(value as string))
  );
}

function countDeclaredParts(table: Forms, form: Form, value: unknown): number {
  if (form.values) return 1;
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  for (const [key, child] of Object.entries(value)) {
    const declared = Array.isArray(value) ? form.prefix?.[Number(key)] : getOwn(form.fields, key);
    const name = declared ?? form.rest;
    if (name === undefined || child === undefined) continue;
    count += getMatchScore(table, getOwn(table, name)!, child) + (declared === undefined ? 0 : 1);
    if (count < 0) break;
  }
  return count;
}
