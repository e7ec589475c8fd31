import type { Json } from "../../json-schema/json.js";

/** Names are compared by suffix, without case and separators, so that every naming convention matches. */
const normalizeName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z]/g, "")
    .replace(/(?:value|string|header|base|hash|pem|json)$/, "");

const keyKinds =
  "api|access|secret|private|signing|encryption|session|license|subscription|master|account|auth|client|ssh";
const credentialNamePattern = new RegExp(
  `(?:(?:${keyKinds})key|(?:access|refresh|auth|bearer|api)token|password|passwd|passphrase|secret|credential|cookie)s?$` +
    "|(?:authorization|accesskeyid)$",
);

/** These also name counts and settings, so they are credentials only when they hold text. */
const textCredentialNamePattern = /(?:token|auth|bearer|jwt)$/;

/** Tokens that correlate messages. Promises use them as keys, and they grant no access. */
const correlationTokenPattern =
  /(?:progress|page|next|continuation|pagination|cursor|cancel|cancellation|workdone|partialresult)token$/;

/** Short words are credentials only on their own, or in the style of an environment variable. */
const variableNamePattern = /^(?:[Pp]ass|PASS|[Pp]wd)$|[A-Z\d]_(?:KEY|PASS|PWD|PAT|DSN)$/;

/** Whether a value under this name is a credential. A flag such as `hasPassword: true` is not. */
export function isCredential(name: string, value: Json): boolean {
  if (value === null || typeof value === "boolean") return false;
  const normalized = normalizeName(name);
  if (credentialNamePattern.test(normalized)) return true;
  return (
    typeof value === "string" &&
    (variableNamePattern.test(name) ||
      (textCredentialNamePattern.test(normalized) && !correlationTokenPattern.test(normalized)))
  );
}

/** Whether `name` only ever names a credential, unlike `token` or `auth`. */
export const isUnambiguousCredential = (name: string): boolean =>
  credentialNamePattern.test(normalizeName(name)) || /[A-Z\d]_[A-Z]+$/.test(name);

/** Whether `argument` is a command-line option whose value is a credential, such as `--api-key`. */
export const isCredentialOption = (argument: Json | undefined): boolean =>
  typeof argument === "string" &&
  /^--?(?!no-)\w[\w.-]{0,99}$/.test(argument) &&
  isCredential(argument.replace(/^-+/, ""), "");

/** Whether the field `name` holds a list of headers or environment variables. */
export const isSettingsField = (name: string): boolean => /(?:headers|env|environment|vars|variables)$/i.test(name);
