import { getValueAt, type Json, type JsonObject, setOwn } from "../../json-schema/json.js";
import type { Program } from "../../ir/program.js";
import { type CreateMask, isMask, plainMask } from "./masks.js";
import { isCredential, isCredentialOption, isSettingsField } from "./credential-names.js";
import { privateKeyHeaderPattern } from "./patterns.js";
import { maskCredentials, type StreamMasker } from "./text.js";
import { type ResolvedType, resolveType, unknownType, type ValueType } from "./value-type.js";

/** The state that is shared by all values of one message. */
export interface MaskContext {
  program?: Program | undefined;
  createMask: CreateMask;
  /** By dotted path, the streams that strings in the message continue. */
  streams?: ReadonlyMap<string, StreamMasker> | undefined;
}

/** What the key of a value, or the preceding array item, implies about it. */
type Role = "credential" | "settings" | "userinfo" | "public" | undefined;

/** Masks the secrets and credentials in `value`. Returns `value` itself if it has none. */
export function maskValue(context: MaskContext, value: Json, type: ValueType, path = "", role?: Role): Json {
  if (value === null || isMask(value)) return value;
  const resolved = resolveType(context.program, type, value);
  const isPublic = resolved.secret === false || role === "public";
  if (resolved.secret || (role === "credential" && !isPublic)) return context.createMask(value);
  if (Array.isArray(value)) return maskArray(context, value, resolved, isPublic ? "public" : role);
  if (typeof value === "object") return maskObject(context, value, resolved, path);
  if (typeof value !== "string" || isPublic) return value;

  const name = findNamePrefix(value, role);
  if (name !== undefined) return name + maskValue(context, value.slice(name.length), unknownType, "", "credential");
  const stream = context.streams?.get(path);
  return stream ? stream.maskDelta(value, context.createMask) : maskCredentials(value, context.createMask);
}

/** Masks the credentials in a value that a finding quotes. */
export const maskForFinding = (value: Json): Json => maskValue({ createMask: () => plainMask }, value, unknownType);

/** The start of `text`, if all the rest is a credential: `NAME=` in a list of settings, `--token=` or `user:`. */
function findNamePrefix(text: string, role: Role): string | undefined {
  if (role === "userinfo") return /^[^\s:]*:(?!\d+$|\/\/)(?=.)/.exec(text)?.[0];
  if (role !== "settings") return undefined;
  const [prefix, name] = /^\s*([\w.-]+)\s*[:=]\s*(?=\S)/.exec(text) ?? [];
  return name !== undefined && isCredential(name, text) ? prefix : undefined;
}

/** Whether `field` is a credential by its `key`, or by its label if `parent` is `{ name, value }` or `{ key, value }`. */
export function isCredentialField(parent: Json, key: string, field: Json): boolean {
  if (key !== "value") return isCredential(key, field);
  const label = getValueAt(parent, ["name"]) ?? getValueAt(parent, ["key"]);
  return typeof label === "string" && isCredential(label, field);
}

function maskObject(context: MaskContext, object: JsonObject, type: ResolvedType, path: string): JsonObject {
  const copy: JsonObject = {};
  let isChanged = false;
  for (const [key, field] of Object.entries(object)) {
    let role: Role;
    if (isCredentialField(object, key, field)) role = "credential";
    else if (isSettingsField(key)) role = "settings";
    const maskedField = maskValue(context, field, type.getFieldType(key), path === "" ? key : `${path}.${key}`, role);
    const maskedKey = maskCredentials(key, context.createMask);
    isChanged ||= maskedField !== field || maskedKey !== key;
    setOwn(copy, maskedKey, maskedField);
  }
  return isChanged ? copy : object;
}

function maskArray(context: MaskContext, items: Json[], type: ResolvedType, role: Role): Json[] {
  let isInPrivateKey = false;
  const copy = items.map((item, index) => {
    const isText = typeof item === "string";
    if (!isText || item.includes("-----END")) isInPrivateKey = false;
    const itemRole = isInPrivateKey ? "credential" : getItemRole(items, index, role);
    if (isText && privateKeyHeaderPattern.test(item) && !item.includes("-----END")) isInPrivateKey = true;
    return maskValue(context, item, type.getItemType(index), "[]", itemRole);
  });
  return copy.every((item, index) => item === items[index]) ? items : copy;
}

function getItemRole(items: readonly Json[], index: number, arrayRole: Role): Role {
  if (arrayRole === "public") return arrayRole;
  const item = items[index]!;
  const previous = items[index - 1];
  const isOption = typeof item === "string" && /^(?:--[a-z][a-z\d-]*(?:=|$)|-[A-Za-z]$|-[A-Za-z][\w.-]*=.)/.test(item);
  if (isOption) return "settings";
  if (typeof item !== "object" && isCredentialOption(previous)) return "credential";
  if (previous === "-u" || previous === "--user") return "userinfo";
  if (previous === "-e" || previous === "--env") return "settings";
  // [name, value], or names and values that alternate
  const isPairValue = arrayRole === "settings" && index % 2 === 1 && typeof previous === "string";
  return isPairValue && /^[\w.-]+$/.test(previous) && isCredential(previous, item) ? "credential" : arrayRole;
}
