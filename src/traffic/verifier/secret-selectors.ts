import { getMessages, getMessageType, type Message, type Program } from "../../ir/program.js";
import { type FieldPath, getSelectorGroups, type Selector, type Witness } from "../../ir/promises.js";
import { getMessageOrigins, resolveOrigins } from "../../projections/secrets.js";
import { containsType, isMarkedSecret } from "../../projections/value-schemas.js";
import { isCredential } from "../masking/credential-names.js";
import { resolveType, type ValueType } from "../masking/value-type.js";
import { isNamedIn } from "../message-index.js";

/** Whether `witness` reads a key or a text from a secret. Violations are logged, so they must not quote those. */
export function hasSecretSelector(program: Program, witness: Witness): boolean {
  const selectors = getSelectorGroups(witness).flat();
  return selectors.some((selector) => isSecretSelector(program, selector));
}

function isSecretSelector(program: Program, { methods, key, text }: Selector): boolean {
  const paths = text ? [...key, text] : key;
  const messages = getMessages(program).filter((message) => isNamedIn(message, methods));
  return messages.some((message) => paths.some((path) => isSecretPath(program, message, path)));
}

/** Whether the value at `path` is a secret, is inside one, or contains one. */
function isSecretPath(program: Program, message: Message, path: FieldPath): boolean {
  const rootTypes = [getMessageType(program, message)];
  if (message.kind === "request") rootTypes.push(program.binding.getResponseType(message));
  let type: ValueType = { types: rootTypes, origins: getMessageOrigins(program, message) };
  for (const name of path) {
    type = resolveType(program, type, null).getFieldType(name);
    const { secret } = resolveType(program, type, null);
    if (secret ?? isCredential(name, "")) return true;
  }
  const sourceTypes = resolveOrigins(program, type.origins, null).flatMap(({ types }) => types);
  return containsType([...type.types, ...sourceTypes], isMarkedSecret);
}
