import { getAlternatives } from "../../ir/alternatives.js";
import { findField, getFieldNames } from "../../ir/fields.js";
import { findOperation, getOperationsSentBy, type Operation, type Program, type Side } from "../../ir/program.js";
import { emitLiteral } from "./syntax.js";

/** Emits `withdrawals.ts`: the `withdrawnBy` and `cancelledBy` declarations, as runtime/withdrawals.ts reads them. */
export function emitWithdrawalsModule(program: Program): string {
  function createTable(sender: Side, createEntry: (program: Program, request: Operation) => object | undefined) {
    const entries = getOperationsSentBy(program, sender).map((request) => [
      request.name,
      createEntry(program, request),
    ]);
    return Object.fromEntries(entries.filter(([, entry]) => entry !== undefined));
  }
  const createTables = (sender: Side) => ({
    withdrawnBy: createTable(sender, createWithdrawalEntry),
    cancelledBy: createTable(sender, createCancellationEntry),
  });
  return `/** The messages that cancel each side's requests. */
export const withdrawals = ${emitLiteral({ client: createTables("client"), server: createTables("server") })} as const;
`;
}

/** Describes the message with which the sender cancels `request`. */
function createWithdrawalEntry(program: Program, request: Operation): object | undefined {
  const { withdrawnBy, sender } = request;
  const withdrawal = withdrawnBy && findOperation(program, sender, withdrawnBy.message);
  if (!withdrawnBy || !withdrawal) return undefined;

  const idPath = withdrawnBy.id.split(".");
  const idField = findField(program.binding.getFrameType(withdrawal), idPath);
  const idKinds: string[] = idField ? getAlternatives(idField.type).map(({ type }) => type.kind) : [];
  const idTypes = ["number", "string"].filter((kind) => idKinds.includes(kind));
  const requestFields = getInputFieldNames(request);
  const { errorCode } = withdrawnBy;
  return {
    message: withdrawal.name,
    id: idPath,
    ...(idTypes.length === 1 && { idType: idTypes[0] }),
    shared: getInputFieldNames(withdrawal).filter((name) => requestFields.includes(name)),
    ...(errorCode !== undefined && { errorCode }),
  };
}

const getInputFieldNames = ({ input }: Operation): string[] => (input ? getFieldNames(input) : []);

/** Describes the notification with which the receiver ends `request`. */
function createCancellationEntry(program: Program, { cancelledBy, sender }: Operation): object | undefined {
  if (!cancelledBy) return undefined;
  const notification = findOperation(program, sender === "client" ? "server" : "client", cancelledBy.message);
  return notification && { message: notification.name, id: cancelledBy.id.split(".") };
}
