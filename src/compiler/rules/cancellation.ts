import { getChildLocation, type SourceLocation } from "../../diagnostics/source-location.js";
import type { UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import {
  type Cancellation,
  findOperation,
  getMessages,
  getOperationsSentBy,
  type Program,
  type Side,
} from "../../ir/program.js";
import type { Rule } from "./rule.js";
import { checkFieldPath, createUnknownMessageFinding } from "./unknown-names.js";

/** `withdrawnBy` must name a message from the request's sender, and `cancelledBy` one from its receiver, each with an id. */
export const checkCancellations: Rule = (program) =>
  getMessages(program).flatMap(({ sender, source, withdrawnBy, cancelledBy }) => {
    const receiver = sender === "client" ? "server" : "client";
    return [
      ...(withdrawnBy ? checkCancellation(program, withdrawnBy, sender, getChildLocation(source, "withdrawnBy")) : []),
      ...(cancelledBy
        ? checkCancellation(program, cancelledBy, receiver, getChildLocation(source, "cancelledBy"))
        : []),
    ];
  });

function checkCancellation(
  program: Program,
  { message, id }: Cancellation,
  sender: Side,
  source: SourceLocation,
): UnresolvedFinding[] {
  const operation = findOperation(program, sender, message);
  if (operation) return checkFieldPath(program, operation, id, getChildLocation(source, "id"));
  const candidates = getOperationsSentBy(program, sender);
  return [createUnknownMessageFinding(message, getChildLocation(source, "message"), `${sender} message`, candidates)];
}
