import { kebabCase } from "change-case";
import { getAlternatives } from "../../ir/alternatives.js";
import { getDeclaredType } from "../../ir/declared-type.js";
import { isEmptyType } from "../../ir/emptiness.js";
import {
  getMessages,
  type Message,
  type MessageGroup,
  messageGroupKeys,
  messageGroups,
  type Program,
} from "../../ir/program.js";
import { findUsableName } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { GeneratedFile } from "../generator.js";
import { defaultLayout } from "./layout.js";
import { getNameProperty, getResultsTypeName, getSelectorTypeName } from "./names.js";
import { createPrintedFile, printDeclaration, type TypeDeclaration, type TypeNode } from "./printer.js";
import { createWriter, typesNamespaceImport } from "./syntax.js";
import { TypeNodeBuilder } from "./type-builder.js";
import {
  createIntersectionNode,
  createLiteralNode,
  createObjectNode,
  createRawNode,
  createUnionNode,
  type PropertyNode,
} from "./type-nodes.js";

const groupDescriptions: Record<MessageGroup, string> = {
  events: "An event that the engine emits. It reaches a client only through `project`.",
  serverNotifications: "A notification from the server to a client.",
  clientNotifications: "A notification from a client to the server.",
  clientRequests: "A request from a client to the server.",
  serverRequests: "A request from the server to a client.",
};

/** Creates one module in `messages/` for each message group, and `messages.ts`, which re-exports them. */
export const createMessageFiles = (program: Program): GeneratedFile[] => [
  ...messageGroupKeys.map((group) => createGroupFile(program, group)),
  { path: "messages.ts", format: true, render: () => emitMessagesModule(program) },
];

const createBuilder = ({ graph }: Program) => new TypeNodeBuilder(graph, "types.");

function createDeclaration(name: string, description: string, type: TypeNode): TypeDeclaration {
  return { name, documentation: { description }, type };
}

function createGroupFile(program: Program, group: MessageGroup): GeneratedFile {
  const { typeName, isRequest } = messageGroups[group];
  const builder = createBuilder(program);
  const messages = getMessages(program, [group]);
  const union = createUnionNode(messages.flatMap((message) => buildMessage(program, builder, message)));
  const hasEnvelope =
    group !== "events" && messages.length > 0 && buildEnvelopeProperties(program, createBuilder(program)).length > 0;
  const type = hasEnvelope ? createIntersectionNode([createRawNode("WireEnvelope"), union]) : union;
  const declarations = [createDeclaration(typeName, groupDescriptions[group], type)];
  if (isRequest) {
    const results = messages.map(({ name, output = program.graph.any }) => ({
      name,
      required: true,
      type: builder.build(output),
    }));
    const description = `Maps the method of each \`${typeName}\` to its result type.`;
    declarations.push(createDeclaration(getResultsTypeName(group), description, createObjectNode(results)));
  }

  const referencesTypes = builder.referencedNames.size > 0;
  const file = createPrintedFile(`messages/${kebabCase(group)}.ts`, (writer, layout) => {
    if (hasEnvelope) writer.referenceType("../messages.js", "WireEnvelope");
    if (referencesTypes) writer.referenceType("../types/index.js", typesNamespaceImport);
    for (const declaration of declarations) writer.writeSection(printDeclaration(declaration, layout));
  });
  return { ...file, inputs: [hasEnvelope, referencesTypes, declarations] };
}

/** Returns the members that `message` adds to the union of its group. */
function buildMessage(program: Program, builder: TypeNodeBuilder, message: Message): TypeNode[] {
  const { name, kind, input, description, deprecated, experimental } = message;
  const tag: PropertyNode = {
    name: getNameProperty(program, message.group),
    required: true,
    type: createLiteralNode(name),
    documentation: { description, deprecated, experimental },
  };
  if (kind === "event") {
    const members = input ? buildTaggedPayload(builder, input, tag) : [];
    return members.length > 0 ? members : [createObjectNode([tag])];
  }
  const { layout } = program.binding;
  const properties = [tag];
  if (kind === "request") properties.push({ name: layout.id, required: true, type: createRawNode("string | number") });
  if (input) properties.push({ name: layout.input, required: message.isInputRequired, type: builder.build(input) });
  return [createObjectNode(properties)];
}

/** An event is one object with its tag and its payload's fields, so a union payload can give several members. */
function buildTaggedPayload(builder: TypeNodeBuilder, payload: TypeReference, tag: PropertyNode): TypeNode[] {
  const type = payload.target;
  if (isEmptyType(payload)) return [];
  if (type.kind === "any") return [createObjectNode([tag], createRawNode("unknown"))];
  const isNamedObject = type.kind === "object" && findUsableName(payload) !== undefined;
  const isTaggedUnion = type.kind === "union" && type.tag !== undefined;
  if ((isNamedObject || isTaggedUnion) && canIntersectWithTag(payload)) {
    return [createIntersectionNode([createObjectNode([tag]), builder.build(payload)])];
  }
  if (type.kind === "union") return type.members.flatMap((member) => buildTaggedPayload(builder, member, tag));
  return type.kind === "object" ? [builder.buildObject(type, tag)] : [];
}

/** A map or an empty object has an index signature, which would also constrain the tag. */
function canIntersectWithTag(payload: TypeReference): boolean {
  return getAlternatives(payload).every(({ type }) => {
    if (type.kind !== "object") return false;
    const { fields, patterns, rest } = getDeclaredType(payload.graph, type);
    return fields.size > 0 && patterns.length === 0 && (!rest || rest.isForbidden || rest.isUnconstrained);
  });
}

function buildEnvelopeProperties({ binding }: Program, builder: TypeNodeBuilder): PropertyNode[] {
  const { target } = binding.envelope;
  const constants = Object.entries(binding.layout.constants);
  const fields = target.kind === "object" ? [...target.fields.values()] : [];
  return [
    ...constants.map(([name, value]) => ({ name, required: true, type: createLiteralNode(value) })),
    ...fields.map((field) => builder.buildProperty(field)),
  ];
}

function createSelectorDeclaration(program: Program, group: MessageGroup): TypeDeclaration {
  const { typeName } = messageGroups[group];
  const property = getNameProperty(program, group);
  return createDeclaration(
    `${getSelectorTypeName(group)}<Name extends ${typeName}["${property}"]>`,
    `The member of \`${typeName}\` whose \`${property}\` is \`Name\`.`,
    createRawNode(`Extract<${typeName}, { ${property}: Name }>`),
  );
}

function emitMessagesModule(program: Program): string {
  const { layout } = program.binding;
  const builder = createBuilder(program);
  const idDocumentation = { description: "Sent to a client only if a projection maps it to a field." };
  const event = createObjectNode([
    { name: "id", required: true, type: createRawNode("string"), documentation: idDocumentation },
    { name: "msg", required: true, type: createRawNode("EventMsg") },
  ]);
  const context = builder.build(program.contextType);
  const envelope = createObjectNode(buildEnvelopeProperties(program, builder));
  const declarations = [
    createDeclaration("Event", "An event and its id, as the engine passes them to a listener.", event),
    createDeclaration("ProjectionContext", "The values, other than the event, that a projection can read.", context),
    createDeclaration(
      "WireEnvelope",
      `The members of a frame beside \`${layout.name}\` and \`${layout.input}\`.`,
      envelope,
    ),
    ...messageGroupKeys.map((group) => createSelectorDeclaration(program, group)),
  ];

  const writer = createWriter();
  if (builder.referencedNames.size > 0) writer.referenceType("./types/index.js", typesNamespaceImport);
  for (const group of messageGroupKeys) {
    const module = `./messages/${kebabCase(group)}.js`;
    writer.referenceType(module, messageGroups[group].typeName);
    writer.writeLine(`export type * from "${module}";`);
  }
  for (const declaration of declarations) writer.writeSection(printDeclaration(declaration, defaultLayout));
  return writer.toString();
}
