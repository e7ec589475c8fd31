import { kebabCase, pascalCase } from "change-case";
import type { UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { type MessageGroup, messageGroupKeys, messageGroups } from "../../ir/program.js";
import { getValueAt, isRecord } from "../../json-schema/json.js";
import type { ForeignSchema, ForeignType, ImportFormat } from "../imported-protocol.js";
import { getBranches, getConstantString, getStringAt, hasField } from "./foreign-schemas.js";
import { linkResults } from "./link-results.js";
import { addWithdrawals, createOmissionFinding, readMessage } from "./message-schemas.js";

const optIn = { request: "initialize", path: "params.capabilities.experimentalApi" };

/** The server sends this when one of its requests no longer needs a response, as after an interrupted turn. */
const withdrawal = { message: "serverRequest/resolved" };

/** The output of `codex app-server generate-json-schema`: the bundle, or a file with one union of messages. */
export const codexFormat: ImportFormat = {
  title: "a Codex bundle or single-union file",
  read(root) {
    const types = readTypes(root).map((type): ForeignType => {
      const group = findMessageGroup(type);
      return group ? { ...type, group, isFraming: true } : type;
    });
    const unions = messageGroupKeys.flatMap((group) => types.filter((type) => type.group === group));
    if (unions.length === 0) return undefined;

    const findings: UnresolvedFinding[] = [];
    const unlinkedMessages = unions.flatMap((union) =>
      getFrames(union).flatMap((frame) => readMessage(union.group!, frame, findings) ?? []),
    );
    const envelopes = unions.flatMap((union) => readEnvelope(union, findings) ?? []);
    const resultCandidates = types.filter(({ isFraming }) => !isFraming);
    const messages = linkResults(addWithdrawals(root, unlinkedMessages, withdrawal), resultCandidates, findings);

    const isBundle = unions.every(({ path }) => path.length > 0);
    const name = (isBundle && kebabCase(getStringAt(root, "title") ?? "")) || "codex";
    const jsonrpc = unions.flatMap(getFrames).some(({ schema }) => getConstantString(schema, "jsonrpc") !== undefined);
    const initialize = messages.find((message) => message.group === "clientRequests" && message.name === optIn.request);
    const hasOptIn = hasField(root, initialize?.input, ...optIn.path.split(".").slice(1));
    return { name, jsonrpc, ...(hasOptIn && { optIn }), envelopes, types, messages, findings };
  },
};

const getFrames = (union: ForeignSchema): ForeignSchema[] => getBranches(union, ["oneOf"]);

/** In a name conflict, the newest wire type keeps the name, and the engine's type gets the prefix `Core`. */
function readTypes(root: Record<string, unknown>): ForeignType[] {
  const title = getStringAt(root, "title") ?? "";
  const keyword = "$defs" in root ? "$defs" : "definitions";
  const definitions = isRecord(root[keyword]) ? root[keyword] : {};
  const isSingleUnion = Array.isArray(root["oneOf"]);
  const eventUnionName = messageGroups.events.typeName;
  const isCore = isSingleUnion ? title === eventUnionName : eventUnionName in definitions;
  const wireQualifier = isSingleUnion ? pascalCase(title) : "Base";
  const naming = isCore ? { qualifier: "Core", rank: 2 } : { qualifier: wireQualifier, rank: 1 };

  const types = Object.entries(definitions).flatMap(([name, schema]): ForeignType[] => {
    const path = [keyword, name];
    const isVersionNamespace = /^v\d+$/.test(name) && isRecord(schema);
    if (!isVersionNamespace) return [{ name, schema, path, ...naming, isFraming: name.startsWith("JSONRPC") }];
    const versionNaming = { qualifier: name.toUpperCase(), rank: -Number(name.slice(1)) };
    return Object.entries(schema).map(([key, value]) => ({
      name: key,
      schema: value,
      path: [...path, key],
      ...versionNaming,
    }));
  });
  return isSingleUnion ? [{ name: title, schema: root, path: [], ...naming }, ...types] : types;
}

/** Returns the group of messages that `type` is the union of. */
function findMessageGroup(type: ForeignType): MessageGroup | undefined {
  return messageGroupKeys.find((group) => {
    const { typeName, tag } = messageGroups[group];
    return type.name === typeName && getFrames(type).some(({ schema }) => getConstantString(schema, tag) !== undefined);
  });
}

/** Returns the frame members that a union declares for all of its messages. */
function readEnvelope({ group, schema, path }: ForeignType, findings: UnresolvedFinding[]): ForeignSchema | undefined {
  const properties = getValueAt(schema, ["properties"]);
  if (properties === undefined) return undefined;
  if (group !== "events") return { schema: { type: "object", properties }, path };
  const subject = "the fields that all events share";
  findings.push(createOmissionFinding([...path, "properties"], subject, "Add them to each payload."));
  return undefined;
}
