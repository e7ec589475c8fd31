import { getFieldNames } from "../../ir/fields.js";
import type { Message, Program } from "../../ir/program.js";
import type { Change } from "../change.js";
import { getInputPart, getMessageParts } from "../message-parts.js";
import { classifyTypeChanges } from "../types/classify-changes.js";
import { compareParts, type Rejection, type TypeChange } from "../types/compare-parts.js";
import { ignoredValueBreak } from "../types/removed-fields.js";
import { getOtherSide, mapSides, type VersionPair } from "../version-pair.js";

/** Absent params are not a value, so their rejection has no witness. */
const absentParamsRejection: Rejection = { isCertain: true, findWitness: () => undefined };

/** Returns the changes to the input and output types of the messages that both versions have. */
export function findMessageTypeChanges(
  programs: VersionPair<Program>,
  pairs: readonly VersionPair<Message>[],
): Change[] {
  const presenceChanges = pairs.flatMap((pair) => compareParamsPresence(programs, pair) ?? []);
  const typeChanges = compareParts(pairs.flatMap((pair) => getMessageParts(programs, pair)));
  return classifyTypeChanges([...presenceChanges, ...typeChanges]);
}

function getParamsPresence({ input, isInputRequired }: Message): "absent" | "required" | "optional" {
  if (!input) return "absent";
  return isInputRequired ? "required" : "optional";
}

function compareParamsPresence(programs: VersionPair<Program>, messages: VersionPair<Message>): TypeChange | undefined {
  const presence = mapSides((side) => getParamsPresence(messages[side]));
  if (messages.new.kind === "event" || presence.old === presence.new) return undefined;
  const part = getInputPart(programs, messages);
  const dropsFields = presence.new === "absent" && getFieldNames(messages.old.input!).length > 0;
  return {
    code: `params-${presence.new}`,
    path: part.path,
    text: `The params were ${presence.old}, and are now ${presence.new}.`,
    sourcePath: messages.new.source.path,
    uses: [{ part, isExperimental: part.isExperimental }],
    rejections: mapSides((writer) =>
      presence[getOtherSide(writer)] === "required" ? absentParamsRejection : undefined,
    ),
    semanticBreaks: dropsFields ? [ignoredValueBreak] : [],
  };
}
