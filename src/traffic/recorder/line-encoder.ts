import type { Program, Side } from "../../ir/program.js";
import { isRecord, type Json, type JsonObject } from "../../json-schema/json.js";
import { isMarkedSecret } from "../../projections/value-schemas.js";
import { parseJson as parseWithBigInts } from "../../runtime/json-text.js";
import { parseJson as parseWithUniqueKeys } from "../../source/json.js";
import { createMasker, hasUsedType } from "../masking/masker.js";
import { plainMask } from "../masking/masks.js";
import { truncateAtCredential } from "../masking/stray-lines.js";
import { StreamMasker } from "../masking/text.js";
import { UnmaskedChecks } from "./unmasked-checks.js";
import type { CheckResults } from "../trace.js";

/** Converts a line that `from` sent to the last members of its trace entry: `"message":{…}`, or `"stray":"…"`. */
export type LineEncoder = (from: Side, line: string) => string;

const formatStrayMember = (text: string): string => `"stray":${JSON.stringify(text)}`;

/** `json` is not parsed again, so no digit is lost. Some readers would end the line at a carriage return. */
const formatMessageMember = (json: string): string => `"message":${json.replaceAll("\r", " ")}`;

/** The encoder for `--no-mask`, which stores each line unchanged. */
export const encodeVerbatim: LineEncoder = (_from, line) =>
  parseMessages(line) ? formatMessageMember(line) : formatStrayMember(line);

/** Creates an encoder that masks secrets and credentials. It serves one connection, and has its own mask key. */
export function createMaskingEncoder(program: Program | undefined): LineEncoder {
  const maskMessage = createMasker(program);
  const checks = program && new UnmaskedChecks(program);
  const maskStrayLine = createStrayMasker(program);
  return (from, line) => {
    // This rejects a duplicate key, whose first value would otherwise stay in the text unmasked.
    const strictValue = parseWithUniqueKeys(line)?.value as JsonObject | undefined;
    const mayLoseDigits = /[\d.]{16}|\d[eE]/.test(line);
    const parsed = strictValue && !mayLoseDigits ? strictValue : parseMessages(line);
    if (!parsed) return formatStrayMember(maskStrayLine(from, line));

    const results: CheckResults = {};
    const maskAndCheck = (message: JsonObject) => {
      const maskedMessage = maskMessage(from, message);
      checks?.checkMessage(from, message, maskedMessage, results);
      return maskedMessage.message;
    };
    const masked = Array.isArray(parsed) ? parsed.map(maskAndCheck) : maskAndCheck(parsed);
    const checksMember = Object.keys(results).length === 0 ? "" : `,"checks":${JSON.stringify(results)}`;
    if (strictValue && masked === parsed) return formatMessageMember(line) + checksMember;
    const json = mayLoseDigits ? stringifyWithLiterals(masked, JSON.parse(quoteNumbers(line))) : JSON.stringify(masked);
    return formatMessageMember(json) + checksMember;
  };
}

function createStrayMasker(program: Program | undefined): (from: Side, line: string) => string {
  // A malformed message does not show which of its fields are secret.
  const hasSecrets = program !== undefined && hasUsedType(program, isMarkedSecret);
  // A private key spans several lines.
  const streams = { client: new StreamMasker(), server: new StreamMasker() };
  return (from, line) => {
    const masked = streams[from].maskDelta(`${line}\n`, () => plainMask).trimEnd();
    return truncateAtCredential(hasSecrets ? masked.replace(/(?<=["{]).+/s, plainMask) : masked);
  };
}

/** Returns the message or batch in `line`, or undefined if it holds neither. */
function parseMessages(line: string): JsonObject | JsonObject[] | undefined {
  try {
    const value = parseWithBigInts(line);
    return [value].flat().every(isRecord) ? (value as JsonObject | JsonObject[]) : undefined;
  } catch {
    return undefined;
  }
}

/** Converts each number in `json` to a string that holds its literal. */
function quoteNumbers(json: string): string {
  let isInString = false;
  return json.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' ? token : `"${token}"`;
  });
}

/** Serializes `value`, with the literal from `literals` for each number, since parsing rounds numbers. */
function stringifyWithLiterals(value: Json, literals: Json): string {
  if (typeof value === "number" || typeof value === "bigint") return literals as string;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  // Members are paired by index, since a key may have been masked.
  const memberLiterals = Object.values(literals as JsonObject);
  const members = Object.values(value).map((member, index) => stringifyWithLiterals(member, memberLiterals[index]!));
  if (Array.isArray(value)) return `[${members.join()}]`;
  const properties = Object.keys(value).map((key, index) => `${JSON.stringify(key)}:${members[index]}`);
  return `{${properties.join()}}`;
}
