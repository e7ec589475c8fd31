import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { messageGroupKeys, messageGroups, type Side } from "../../ir/program.js";
import { formatPointer, getValueAt } from "../../json-schema/json.js";
import type { ForeignSchema, ForeignType, ImportedMessage, ImportFormat } from "../imported-protocol.js";
import { createReferenceTo, followReferences, getBranches, getProperty, getStringAt } from "./foreign-schemas.js";
import { getDefinitions } from "./json-schema.js";
import { addWithdrawals, createOmissionFinding } from "./message-schemas.js";

type FrameKind = "Request" | "Response" | "Notification";

/** A schema that a JSON-RPC wrapper, such as `AgentRequest`, allows as its params or result. */
interface WrapperMember extends ForeignSchema {
  kind: FrameKind;
  title: string | undefined;
  /** Describes the method, whereas the description of the type describes the params. */
  description: string | undefined;
}

/** A type with `x-method`, which is the params or the result of that method. */
interface MethodType {
  type: ForeignType;
  method: string;
  kind: FrameKind | undefined;
  /** The sides that send the method's request or notification. */
  senders: Side[];
  description: string | undefined;
}

const wrapperNamePattern = /^(Agent|Client|ProtocolLevel)(Request|Response|Notification|OutgoingMessage)$/;

/** The wrappers that every version of the schema has. */
const commonWrapperNames = ["AgentRequest", "AgentResponse", "AgentNotification", "ClientRequest", "ClientResponse"];

/** `x-side` names the side that handles a method, so the other side sends it. The agent is the server. */
const sendersByHandler = new Map<unknown, Side[]>([
  ["agent", ["client"]],
  ["client", ["server"]],
  ["both", ["client", "server"]],
  ["protocol", ["client", "server"]],
]);

/** A cancelled request still gets a response: its result, or the error "Request cancelled". */
const withdrawal = { message: "$/cancel_request", errorCode: -32800 };

const getFrameKind = (name: string) => /(Request|Response|Notification)$/.exec(name)?.[0] as FrameKind | undefined;
const getMethod = ({ schema }: ForeignSchema) => getStringAt(schema, "x-method");
const getSenders = ({ schema }: ForeignSchema) => sendersByHandler.get(getStringAt(schema, "x-side")) ?? [];

/** The Agent Client Protocol. Its wrappers accept any method with any params, so messages are read from `x-method`. */
export const acpFormat: ImportFormat = {
  title: "an Agent Client Protocol schema",
  read(root) {
    const definitions = getDefinitions(root);
    const markedTypes = definitions.filter((type) => getMethod(type) !== undefined);
    const wrappers = definitions.filter((type) => wrapperNamePattern.test(type.name) && getMethod(type) === undefined);
    const hasSenders = markedTypes.some((type) => getSenders(type).length > 0);
    const hasCommonWrappers = commonWrapperNames.every((name) => wrappers.some((type) => type.name === name));
    if (!hasSenders && !hasCommonWrappers) return undefined;

    const members = wrappers.flatMap((wrapper) => getWrapperMembers(root, wrapper));
    const membersByPointer = new Map(members.map((member) => [formatPointer(member.path), member]));
    const methodTypes = markedTypes.map((type): MethodType => {
      const member = membersByPointer.get(formatPointer(type.path));
      const kind = member?.kind ?? getFrameKind(type.name);
      const description = member?.description ?? getStringAt(type.schema, "description");
      return { type, method: getMethod(type)!, kind, senders: getSenders(type), description };
    });

    const findings = definitions.flatMap((type) =>
      checkMethodName(type, membersByPointer.get(formatPointer(type.path))),
    );
    const messages = methodTypes
      .filter(({ kind }) => kind !== "Response")
      .flatMap((params) => createMessages(params, methodTypes, members, findings));
    const types = definitions.map((type): ForeignType => {
      if (getMethod(type) !== undefined) return removeMethodKeywords(type);
      if (!wrappers.includes(type)) return type;
      const group = messageGroupKeys.find((key) => messageGroups[key].typeName === type.name);
      return { ...type, isFraming: true, qualifier: "Acp", ...(group && { group }) };
    });
    return {
      name: "acp",
      jsonrpc: true,
      envelopes: [],
      types,
      messages: addWithdrawals(root, messages, withdrawal),
      findings,
    };
  },
};

/** The definition's message has the same information, and a copy on the type would become stale. */
function removeMethodKeywords(type: ForeignType): ForeignType {
  const { "x-method": _method, "x-side": _side, ...schema } = type.schema as Record<string, unknown>;
  return { ...type, schema };
}

function getWrapperMembers(root: unknown, wrapper: ForeignType): WrapperMember[] {
  const kind = getFrameKind(wrapper.name);
  if (!kind) return [];
  return getLeaves(wrapper).flatMap((leaf) => {
    const target = followReferences(root, getBranches(leaf)[0] ?? leaf);
    const title = getStringAt(leaf.schema, "title");
    const description = getStringAt(leaf.schema, "description");
    return target ? { ...target, kind, title, description } : [];
  });
}

/** Descends through `params`, `result` and unions, and returns the schemas that have none of those. */
function getLeaves(node: ForeignSchema): ForeignSchema[] {
  const bodies = ["params", "result"].flatMap((name) => getProperty(node, name) ?? []);
  const children = [...bodies, ...getBranches(node, ["anyOf", "oneOf"])];
  return children.length > 0 ? children.flatMap(getLeaves) : [node];
}

/** Creates one message for each side that sends `params`. */
function createMessages(
  params: MethodType,
  methodTypes: readonly MethodType[],
  members: readonly WrapperMember[],
  findings: UnresolvedFinding[],
): ImportedMessage[] {
  const { type, method, senders, description } = params;
  const path = [...type.path, "x-method"];
  const findMethodType = (kind: FrameKind, sender: Side) =>
    methodTypes.find((other) => other.method === method && other.kind === kind && other.senders.includes(sender));
  function reportOmission(reason: string, fix: string): [] {
    findings.push(createOmissionFinding(path, `${method}: ${reason}`, `${fix} Its params are the type ${type.name}.`));
    return [];
  }

  if (senders.length === 0) return reportOmission('its "x-side" names no known side', "Add it to the definition.");
  if (params.kind === "Notification" && senders.some((sender) => findMethodType("Request", sender))) {
    return reportOmission("a request has the name of this notification", "A definition can have only one of the two.");
  }
  return senders.map((sender) => {
    const response = findMethodType("Response", sender);
    const isRequest = params.kind ? params.kind === "Request" : response !== undefined;
    const output = response ? createReferenceTo(response.type.path) : findUnmarkedResult(type.name, members);
    return {
      group: `${sender}${isRequest ? "Requests" : "Notifications"}`,
      name: method,
      path,
      description,
      deprecated: getValueAt(type.schema, ["deprecated"]) === true,
      input: createReferenceTo(type.path),
      isInputRequired: canRequireFields(type),
      output: isRequest ? output : undefined,
    };
  });
}

/** Early versions have `x-method` on few responses, and list an empty response as a `null` with a title. */
function findUnmarkedResult(requestName: string, members: readonly WrapperMember[]): ForeignSchema | undefined {
  const requestStem = requestName.replace(/Request$/, "");
  const getStem = ({ title = "" }: WrapperMember) => title.replace(/Response$/, "");
  const responses = members.filter(({ kind, title }) => kind === "Response" && title?.endsWith("Response"));
  const response =
    responses.find((member) => getStem(member) === requestStem) ??
    responses.find(
      (member) => getStringAt(member.schema, "type") === "null" && requestStem.startsWith(getStem(member)),
    );
  if (!response) return undefined;
  const { schema, path } = response;
  const isDefinition = path.length === 2;
  return isDefinition ? createReferenceTo(path) : { schema, path };
}

/** The wrappers make all params optional, which is correct only for params without required fields. */
function canRequireFields(type: ForeignSchema): boolean {
  const required = getValueAt(type.schema, ["required"]);
  if (Array.isArray(required) && required.length > 0) return true;
  return getBranches(type).length > 0 || Boolean(getStringAt(type.schema, "$ref"));
}

/** Reports params that a wrapper lists without `x-method`: a placeholder for extension methods, or a schema error. */
function checkMethodName(type: ForeignType, member: WrapperMember | undefined): UnresolvedFinding[] {
  if (!member || member.kind === "Response" || getMethod(type) !== undefined) return [];
  const { name, path } = type;
  const fix = "Add the ones you use to the definition. Until then, they are decoded as unknown.";
  if (!name.startsWith("Ext")) {
    return [createOmissionFinding(path, `the methods that take ${name}, which has no "x-method"`, fix)];
  }
  const text = `${name} is a placeholder for extension methods, which the schema does not name.`;
  return [createFinding("import-guess", { keyOf: path }, text, { fix })];
}
