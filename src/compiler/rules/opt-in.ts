import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages } from "../../ir/program.js";
import { getSettingLocation, type Rule } from "./rule.js";
import { checkFieldPath, createUnknownMessageFinding } from "./unknown-names.js";

/** Reports a `wire.optIn` flag that no client can send, since no client would then see the experimental surface. */
export const checkOptIn: Rule = (program) => {
  const { optIn } = program.wire;
  if (!optIn) return [];
  const location = getSettingLocation(program, "wire", "optIn", "request");
  const request = program.messages.clientRequests.get(optIn.request);
  if (!request) {
    return [
      createUnknownMessageFinding(optIn.request, location, "client request", getMessages(program, ["clientRequests"])),
    ];
  }
  if (request.experimental) {
    const message = `"${request.name}" is experimental, so a client would have to opt in before it could opt in.`;
    return [createFinding("invalid-value", location, message, { fix: "Remove experimental from that request." })];
  }
  return checkFieldPath(program, request, optIn.path, getSettingLocation(program, "wire", "optIn", "path"));
};
