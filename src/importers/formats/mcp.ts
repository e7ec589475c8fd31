import { kebabCase } from "change-case";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { messageGroupKeys, messageGroups } from "../../ir/program.js";
import { formatPointer } from "../../json-schema/json.js";
import type { ForeignSchema, ForeignType, ImportedMessage, ImportFormat } from "../imported-protocol.js";
import { createDanglingFinding } from "../references/dangling.js";
import {
  createReferenceTo,
  followReferences,
  getBranches,
  getConstantString,
  getProperty,
  getStringAt,
  hasField,
} from "./foreign-schemas.js";
import { getDefinitions } from "./json-schema.js";
import { applyResultTypeConstraints } from "./mcp-result-type.js";
import { createOmissionFinding, getCancellationSenders, readMessage } from "./message-schemas.js";

const operationGroups = messageGroupKeys.filter((group) => group !== "events");
const framingNamePattern = /^JSONRPC|^(Client|Server)Result$|ResultResponse$/;
const cancellation = { message: "notifications/cancelled", id: "params.requestId" };

const getMethod = ({ schema }: ForeignSchema) => getConstantString(schema, "method");

/** The Model Context Protocol. Each message is a type with a constant `method`, and the unions give its sender. */
export const mcpFormat: ImportFormat = {
  title: "a Model Context Protocol schema",
  read(root) {
    const definitions = getDefinitions(root);
    const typesByName = new Map(definitions.map((type) => [type.name, type]));
    const findings: UnresolvedFinding[] = [];
    const unions = operationGroups.flatMap((group) => {
      const type = typesByName.get(messageGroups[group].typeName);
      return type ? { group, path: type.path, frames: getUnionFrames(root, type, findings) } : [];
    });
    const allFrames = unions.flatMap(({ frames }) => frames);
    if (allFrames.every((frame) => getMethod(frame) === undefined)) return undefined;

    const messages = unions.flatMap(({ group, frames }) =>
      frames.flatMap((frame) => {
        const message = readMessage(group, frame, findings);
        if (!message || !messageGroups[group].isRequest) return message ?? [];
        return { ...message, output: findResult(root, message, String(frame.path.at(-1)), typesByName, findings) };
      }),
    );
    const framePointers = new Set(allFrames.map(({ path }) => formatPointer(path)));
    const outputs = messages.flatMap(({ output }) => output ?? []);
    const types = applyResultTypeConstraints(root, definitions, outputs).map((type): ForeignType => {
      const group = unions.find(({ path }) => path === type.path)?.group;
      const isFrame = framePointers.has(formatPointer(type.path));
      const isFraming = group !== undefined || isFrame || framingNamePattern.test(type.name);
      return { ...type, isFraming, qualifier: "Mcp", ...(group && { group }) };
    });
    // A message that both sides send is read twice.
    const distinctFindings = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
    return {
      name: kebabCase(getStringAt(root, "title") ?? "") || "mcp",
      jsonrpc: true,
      envelopes: [],
      types,
      messages: addCancellations(root, messages),
      findings: [...distinctFindings.values(), ...checkUnlistedMessages(types)],
    };
  },
};

/** Returns the messages in `union`. A union with one member is written as that member, and unions can be nested. */
function getUnionFrames(root: unknown, union: ForeignSchema, findings: UnresolvedFinding[]): ForeignSchema[] {
  const framesByPointer = new Map<string, ForeignSchema>();
  const visited = new Set<unknown>();
  function visitMember(member: ForeignSchema): void {
    const target = followReferences(root, member);
    if (!target) {
      const reference = getStringAt(member.schema, "$ref") ?? "";
      findings.push(createDanglingFinding([...member.path, "$ref"], reference, "refers to no message in this file"));
      return;
    }
    if (visited.has(target.schema)) return;
    visited.add(target.schema);
    const branches = getMethod(target) ? [] : getBranches(target, ["anyOf", "oneOf"]);
    if (branches.length === 0) framesByPointer.set(formatPointer(target.path), target);
    branches.forEach(visitMember);
  }
  visitMember(union);
  return [...framesByPointer.values()];
}

/** The result of `XRequest` is the `result` of `XResultResponse`, or else `XResult`, or else `EmptyResult`. */
function findResult(
  root: unknown,
  request: ImportedMessage,
  requestTypeName: string,
  typesByName: ReadonlyMap<string, ForeignType>,
  findings: UnresolvedFinding[],
): ForeignSchema | undefined {
  const stem = requestTypeName.replace(/Request$/, "");
  const response = typesByName.get(`${stem}ResultResponse`);
  const declaredResult = response && getProperty(response, "result");
  if (declaredResult) return declaredResult;

  const reportGuess = (text: string) => findings.push(createFinding("import-guess", request.path, text));
  const ownType = typesByName.get(`${stem}Result`);
  const type = ownType ?? typesByName.get("EmptyResult");
  if (!type) return undefined;
  if (!ownType) reportGuess(`${request.name} has no result type of its own, so its result is ${type.name}.`);
  const taskType = typesByName.get("CreateTaskResult");
  if (!taskType || !hasField(root, request.input, "task")) return createReferenceTo(type.path);
  reportGuess(`${request.name} can request a task, so its result is ${type.name} or ${taskType.name}.`);
  return { schema: { anyOf: [type, taskType].map(({ path }) => createReferenceTo(path).schema) }, path: type.path };
}

/**
 * The specification lets a side cancel any of its requests but `initialize`, and then expects no response. A server
 * ends a `subscriptions/listen` stream with the same notification.
 */
function addCancellations(root: unknown, messages: readonly ImportedMessage[]): ImportedMessage[] {
  const senders = getCancellationSenders(root, messages, cancellation.message);
  return messages.map((message) => {
    const { isRequest, from } = messageGroups[message.group];
    const isWithdrawable = isRequest && message.name !== "initialize" && senders.includes(from);
    const isStream = message.name === "subscriptions/listen" && senders.includes("server");
    return {
      ...message,
      ...(isWithdrawable && { withdrawnBy: cancellation }),
      ...(isStream && { cancelledBy: cancellation }),
    };
  });
}

/** Reports each message that no union lists, unless another type refers to it and so contains it. */
function checkUnlistedMessages(types: readonly ForeignType[]): UnresolvedFinding[] {
  const importedTypes = types.filter(({ isFraming }) => !isFraming);
  const unlistedTypes = importedTypes.filter((type) => getMethod(type) !== undefined);
  if (unlistedTypes.length === 0) return [];
  const importedText = JSON.stringify(importedTypes.map(({ schema }) => schema));
  return unlistedTypes
    .filter(({ path }) => !importedText.includes(`"#${formatPointer(path)}"`))
    .map((type) => {
      const subject = `${getMethod(type)}, because no union of messages gives its sender`;
      return createOmissionFinding(
        type.path,
        subject,
        `Add it to the definition. Its schema is the type ${type.name}.`,
      );
    });
}
