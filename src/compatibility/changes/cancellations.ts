import { type Message, pairings, type Withdrawal } from "../../ir/program.js";
import type { Change } from "../change.js";
import type { VersionPair } from "../version-pair.js";
import { createMessageChange, type MessageDifference } from "./messages.js";

const codePrefixes = { withdrawnBy: "withdrawal", cancelledBy: "cancellation" } as const;
const cancellationKeys = ["withdrawnBy", "cancelledBy"] as const;

/** Returns the changes to `withdrawnBy` and `cancelledBy` of the requests that both versions have. */
export function findCancellationChanges(pairs: readonly VersionPair<Message>[]): Change[] {
  const renamedPairs = pairs.filter((pair) => pair.old.name !== pair.new.name);
  const newNames = new Map(renamedPairs.map((pair) => [pair.old.name, pair.new.name]));
  return pairs.flatMap((pair) =>
    cancellationKeys.flatMap((key) => {
      const difference = compareCancellation(pair, key, newNames);
      return difference ? createMessageChange(pair, difference) : [];
    }),
  );
}

function formatCancellation(cancellation: Withdrawal | undefined): string {
  if (!cancellation) return "absent";
  const { message, id, errorCode } = cancellation;
  return errorCode === undefined ? `${message} (${id})` : `${message} (${id}, errorCode ${errorCode})`;
}

function compareCancellation(
  requests: VersionPair<Message>,
  key: keyof typeof codePrefixes,
  newNames: ReadonlyMap<string, string>,
): MessageDifference | undefined {
  const oldValue = requests.old[key];
  const newValue = requests.new[key];
  const oldText = formatCancellation(oldValue);
  const newText = formatCancellation(newValue);
  if (oldText === newText) return undefined;
  const text = `Its ${key} was ${oldText} and is ${newText}.`;
  const isClientRequest = requests.old.sender === "client";

  if (!oldValue) {
    const addition = { code: `${codePrefixes[key]}-added`, text, key };
    // An old receiver that ignores a withdrawal still responds, so the request settles.
    if (key === "withdrawnBy") return addition;
    const explanation = "An old sender keeps waiting for a request that was cancelled.";
    return { ...addition, targets: [isClientRequest ? "old-client" : "old-server"], explanation };
  }
  if (!newValue) {
    // If the server cancels, an old client relies on it and a new client ignores an old server's cancellation.
    const isCancelledByClient = isClientRequest === (key === "withdrawnBy");
    return {
      code: `${codePrefixes[key]}-removed`,
      text,
      targets: isCancelledByClient ? ["old-client"] : pairings,
      explanation: "The new version neither sends nor honours the cancellation.",
    };
  }
  const difference = { code: `${codePrefixes[key]}-changed`, text, key };
  // The rename of the cancelling message is a separate change.
  const newName = newNames.get(oldValue.message);
  if (newName !== undefined && formatCancellation({ ...oldValue, message: newName }) === newText) return difference;
  const explanation = "The two versions disagree on how the request is cancelled.";
  return { ...difference, targets: pairings, explanation };
}
