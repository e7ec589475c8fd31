import { constructFromEvents, CORE_SCHEMA, EVENT_ID, type Event, mergeTag, parseEvents } from "js-yaml";
import { SCALAR_STYLE, YAMLException } from "js-yaml";
import { limits } from "./limits.js";

/** Why a text could not be parsed, and at which offset. */
export interface ParseError {
  code: "syntax" | "limit";
  offset: number;
  message: string;
  fix: string;
}

const schema = CORE_SCHEMA.withTags(mergeTag);

/** Parses one YAML 1.2 document within the limits. */
export function parseYaml(text: string): { value: unknown } | ParseError {
  try {
    const events = parseEvents(text, { maxDepth: limits.depth });
    quotePlainKeys(events, text);
    const limitError = checkAliasExpansion(events, text);
    if (limitError) return limitError;
    const options = { source: text, schema, maxTotalMergeKeys: limits.aliasedValues };
    const documents = constructFromEvents(events, options).filter((document) => document !== null);
    if (documents.length < 2) return { value: documents[0] };
    const offset = Math.max(0, text.lastIndexOf("\n---") + 1);
    return { code: "syntax", offset, message: "The file holds more than one YAML document.", fix: "Remove the ---." };
  } catch (error) {
    if (error instanceof YAMLException) return explainYamlError(error, text);
    throw error;
  }
}

/** Counts entries before parsing, since parsing is what allocates the memory. */
export function checkEntryCount(text: string): ParseError | undefined {
  if (text.length <= limits.entries) return undefined;
  const entryStart = /(?:[,[{\n]|[-?] )\s*/g;
  for (let entries = 0; entryStart.test(text); entries++) {
    if (entries < limits.entries) continue;
    const message = `The file is over the limit of ${limits.entries} entries.`;
    return { code: "limit", offset: 0, message, fix: "Split the protocol, or leave out what is not used." };
  }
  return undefined;
}

/** A key is a name: `1.10:` must not become `1.1`, nor `True:` become `true`. */
function quotePlainKeys(events: Event[], text: string): void {
  const expectsKey: (boolean | undefined)[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      expectsKey.pop();
      continue;
    }
    const isKey = expectsKey.at(-1);
    if (isKey !== undefined) expectsKey[expectsKey.length - 1] = !isKey;
    if (event.type === EVENT_ID.SCALAR) {
      const isPlainKey = isKey && event.style === SCALAR_STYLE.PLAIN && event.fast;
      if (isPlainKey && text[event.valueStart] !== "<") event.style = SCALAR_STYLE.SINGLE_QUOTED;
    } else if (event.type !== EVENT_ID.ALIAS) expectsKey.push(event.type === EVENT_ID.MAPPING ? true : undefined);
  }
}

/** A few aliases can expand to an infinite or huge document, so their expansion is measured before it is built. */
function checkAliasExpansion(events: readonly Event[], text: string): ParseError | undefined {
  if (!events.some((event) => event.type === EVENT_ID.ALIAS)) return undefined;
  type Extent = { size: number; depth: number };
  const infiniteExtent = { size: Infinity, depth: Infinity };
  const anchors = new Map<string, Extent>();
  const ancestors: Extent[] = [];
  let added = 0;
  for (const event of events) {
    const characters = event.type === EVENT_ID.SCALAR ? event.valueEnd - event.valueStart : 0;
    let extent: Extent | undefined = { size: 1 + Math.floor(characters / limits.charactersPerValue), depth: 0 };
    if (event.type === EVENT_ID.POP) extent = ancestors.pop();
    else if (event.type === EVENT_ID.ALIAS) {
      extent = anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? extent;
      if (ancestors.includes(extent)) extent = infiniteExtent;
      added += extent.size;
      if (added > limits.aliasedValues || ancestors.length + extent.depth > limits.depth) {
        const message = `Aliases expand past the limit of ${limits.aliasedValues} values or ${limits.depth} levels.`;
        return { code: "limit", offset: event.anchorStart, message, fix: "Use a named type instead of the alias." };
      }
    } else {
      if (event.type !== EVENT_ID.DOCUMENT) anchors.set(text.slice(event.anchorStart, event.anchorEnd), extent);
      if (event.type !== EVENT_ID.SCALAR) {
        ancestors.push(extent);
        continue;
      }
    }
    const parent = ancestors.at(-1);
    if (!parent || !extent) continue;
    parent.size += extent.size;
    parent.depth = Math.max(parent.depth, extent.depth + 1);
  }
  return undefined;
}

/** Replaces the parser's message by the cause, for common mistakes. */
function explainYamlError({ reason, mark }: YAMLException, text: string): ParseError {
  const offset = mark?.position ?? 0;
  const createError = (message: string, fix: string, at = offset) => ({
    code: "syntax" as const,
    offset: at,
    message,
    fix,
  });
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const [line = ""] = text.slice(lineStart, offset + 200).split("\n");
  const conflict = /^(<{7}|>{7}) /m.exec(text);

  if (conflict) return createError("The file has merge conflict markers.", "Finish the merge.", conflict.index);
  if (reason.includes("maxDepth")) {
    const message = `Nesting is deeper than the limit of ${limits.depth} levels.`;
    return { code: "limit", offset, message, fix: "Move inner schemas into named types." };
  }
  if (reason.includes("duplicated"))
    return createError("Duplicate key: it is already set above.", "Remove one of the two.");
  // Inside braces, as in JSON, a tab is only white space.
  if (/^ *\t/.test(line) && !/^\s*[{[]/.test(text)) {
    return createError("This line is indented with a tab.", "Indent with spaces.", lineStart);
  }
  if (line.startsWith("```"))
    return createError("This is a Markdown code fence.", "Remove it, and the one that closes it.");
  const comment = /^\s*[{/]/.test(text) && /^[ \t]*\/[/*]/m.exec(text);
  if (comment) return createError("JSON has no comments.", "Remove it, or move it into a description.", comment.index);
  const noBreak = /(?<=^|[ :])\u00a0/m.exec(text);
  if (noBreak) return createError("This is a no-break space.", "Type a plain space in its place.", noBreak.index);
  if (text[offset] === ":" && text.slice(lineStart, offset).includes(": ")) {
    return createError("YAML reads this colon as the end of a second key.", "Put the text in quotes.");
  }
  if (text.startsWith("[]", offset)) {
    return createError(
      "Inside { } or [ ], YAML reads the [] of a type as a list.",
      'Put the type in quotes, as in "T[]".',
    );
  }
  return createError(`The file is not valid YAML: ${reason}.`, "Correct the syntax here or just above.");
}
