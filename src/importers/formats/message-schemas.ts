import { createFinding, type NodePath, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { type MessageGroup, messageGroups, type Side, type Withdrawal } from "../../ir/program.js";
import { isRecord, isSameJson } from "../../json-schema/json.js";
import { isAnnotation } from "../../json-schema/schema.js";
import type { ForeignSchema, ImportedMessage } from "../imported-protocol.js";
import { getConstantString, getProperty, getStringAt, hasField } from "./foreign-schemas.js";

const frameMembers = new Set(["params", "id", "jsonrpc"]);
const frameKeywords = new Set(["type", "properties", "required"]);

/** Creates the warning that `subject`, whose key is at `path`, is not imported. */
export const createOmissionFinding = (path: NodePath, subject: string, fix: string): UnresolvedFinding =>
  createFinding("import-guess", { keyOf: path }, `Omitted ${subject}.`, { fix, severity: "warning" });

/** Reads the schema of a whole message, in which `method` or `type` is constant. Its output is not set. */
export function readMessage(
  group: MessageGroup,
  frame: ForeignSchema,
  findings: UnresolvedFinding[],
): ImportedMessage | undefined {
  const { path } = frame;
  const { tag, typeName } = messageGroups[group];
  const name = getConstantString(frame.schema, tag);
  if (name === undefined || !isRecord(frame.schema)) {
    const text = `This member of ${typeName} must have one constant string as its "${tag}".`;
    findings.push(createFinding("invalid-value", path, text));
    return undefined;
  }
  const { description: _description, deprecated, ...keywords } = frame.schema;
  const { [tag]: _tag, ...properties } = keywords["properties"] as Record<string, unknown>;
  const required = Array.isArray(keywords["required"]) ? keywords["required"].filter((key) => key !== tag) : [];
  const message = {
    group,
    name,
    path: [...path, "properties", tag],
    description: getStringAt(frame.schema, "description"),
    deprecated: deprecated === true,
    output: undefined,
  };
  if (group === "events") {
    return { ...message, input: { schema: { ...keywords, properties, required }, path }, isInputRequired: true };
  }

  for (const member of Object.keys(properties).filter((key) => !frameMembers.has(key))) {
    const subject = `"${member}", a frame member that only ${name} declares`;
    const fix = "Add it to wire.envelope if it should be checked.";
    findings.push(createOmissionFinding([...path, "properties", member], subject, fix));
  }
  for (const [keyword, value] of Object.entries(keywords)) {
    const allowsAnything = keyword.endsWith("Properties") && (value === true || isSameJson(value, {}));
    if (frameKeywords.has(keyword) || isAnnotation(keyword) || allowsAnything) continue;
    const subject = `"${keyword}", which applies to the frame of ${name} and not to its params`;
    findings.push(
      createOmissionFinding([...path, keyword], subject, "Add its constraints on params to the definition."),
    );
  }
  return { ...message, input: getProperty(frame, "params"), isInputRequired: required.includes("params") };
}

/** Returns the sides that send the notification `name` with a `requestId`. */
export function getCancellationSenders(root: unknown, messages: readonly ImportedMessage[], name: string): Side[] {
  return messages
    .filter((message) => message.name === name && hasField(root, message.input, "requestId"))
    .map(({ group }) => messageGroups[group].from);
}

/** Sets `withdrawnBy` on each request whose sender also sends `withdrawal.message`. */
export function addWithdrawals(
  root: unknown,
  messages: readonly ImportedMessage[],
  withdrawal: Omit<Withdrawal, "id">,
): ImportedMessage[] {
  const { message: name, ...options } = withdrawal;
  const senders = getCancellationSenders(root, messages, name);
  const withdrawnBy = { message: name, id: "params.requestId", ...options };
  return messages.map((message) => {
    const { isRequest, from } = messageGroups[message.group];
    return isRequest && senders.includes(from) ? { ...message, withdrawnBy } : message;
  });
}
