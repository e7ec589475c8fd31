import type { Program } from "../../ir/program.js";
import { formatPointer, getValueAt, type Json, parsePointer } from "../../json-schema/json.js";
import { plainMask } from "./masks.js";
import { resolveType, type ValueType } from "./value-type.js";
import { isCredentialField } from "./values.js";

/**
 * Masks the keys in `pointer` that `record` would not store: those inside a secret or a credential of `root`, whose
 * type is `rootType`. Array indexes and declared field names are not data, and stay.
 */
export function maskPointer(program: Program, rootType: ValueType, root: Json, pointer: string): string {
  const segments: string[] = [];
  let value = root;
  let type = rootType;
  let hasCredentialName = false;
  let isInSecret = false;
  for (const segment of parsePointer(pointer)) {
    const resolved = resolveType(program, type, value);
    isInSecret ||= resolved.secret ?? hasCredentialName;
    if (Array.isArray(value)) {
      segments.push(segment);
      type = resolved.getItemType(Number(segment));
      value = value[Number(segment)] ?? null;
      hasCredentialName = false;
    } else {
      segments.push(isInSecret && !resolved.isDeclaredField(segment) ? plainMask : segment);
      type = resolved.getFieldType(segment);
      const field = getValueAt(value, [segment]) ?? null;
      hasCredentialName = isCredentialField(value, segment, field);
      value = field;
    }
  }
  return formatPointer(segments);
}
