import type { ManualProjections } from "../../generated/typescript/index.js";

/** Turns exec_approval_request into item/commandExecution/requestApproval. */
export const projectExecApprovalRequest: ManualProjections["projectExecApprovalRequest"] = (event, { threadId }) => {
  const { item_id: itemId, command, reason } = event.msg;
  const params = { threadId, turnId: event.id, itemId, command, ...(reason !== undefined && { reason }) };
  return [{ method: "item/commandExecution/requestApproval", params }];
};
