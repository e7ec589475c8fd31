import {
  getMessages,
  type Message,
  messageGroupKeys,
  messageGroups,
  type Operation,
  type Program,
} from "../../ir/program.js";
import type { FrameLayout } from "../../ir/wire-binding.js";
import { declareStatement, type StatementBuilder } from "./statement-builder.js";
import { type ClassStatement, createConstantAttribute, type SyntheticDeclaration } from "./statements.js";
import { formatDocumentation } from "./syntax.js";

/** The declarations for the messages of a program. */
export interface MessageDeclarations {
  /** The base class of each notification and request. */
  envelope: SyntheticDeclaration;
  classes: Map<Message, SyntheticDeclaration>;
  /** One alias for each group of messages. */
  unions: SyntheticDeclaration[];
}

/** Declares the envelope, a class for each message, and a union for each group. */
export function declareMessages(program: Program, builder: StatementBuilder): MessageDeclarations {
  const { layout } = program.binding;
  const documentation = `The members of a frame other than \`${layout.name}\` and \`${layout.input}\`.`;
  const envelopeClass = builder.createClass(builder.types.envelope, documentation);
  const constants = Object.entries(layout.constants).map(([name, value]) => createConstantAttribute(name, value));
  envelopeClass.attributes.unshift(...constants);
  const envelope = declareStatement(["WireEnvelope"], envelopeClass);

  const classes = new Map<Message, SyntheticDeclaration>();
  for (const message of getMessages(program)) {
    const statement =
      message.kind === "event"
        ? createEventClass(builder, message)
        : { ...createOperationClass(builder, message, layout), base: envelope };
    classes.set(message, declareStatement([messageGroups[message.group].typeName, message.name], statement));
  }
  const unions = messageGroupKeys.map((group) => {
    const members = getMessages(program, [group]).map((message) => classes.get(message)!);
    return declareStatement([messageGroups[group].typeName], { kind: "alias", documentation: "", members });
  });
  return { envelope, classes, unions };
}

function createEventClass(builder: StatementBuilder, event: Message): ClassStatement {
  const { input, inputHasTag } = builder.types.getMessageTypes(event);
  const tag = createConstantAttribute(messageGroups.events.tag, event.name);
  const documentation = formatDocumentation(event);
  if (!input) return { kind: "class", documentation, attributes: [tag] };
  const taggedClass = builder.createTaggedClass(input, tag, documentation);
  if (taggedClass) return taggedClass;
  const attributes = [tag, { wireName: "payload", type: input, isRequired: true }];
  return { kind: "class", documentation, attributes, flattenedPayload: { hasTag: inputHasTag } };
}

function createOperationClass({ types }: StatementBuilder, operation: Operation, layout: FrameLayout): ClassStatement {
  const { input, output } = types.getMessageTypes(operation);
  const attributes = [createConstantAttribute(layout.name, operation.name)];
  if (operation.kind === "request")
    attributes.push({ wireName: layout.id, type: { kind: "requestId" }, isRequired: true });
  if (input) attributes.push({ wireName: layout.input, type: input, isRequired: operation.isInputRequired });
  return { kind: "class", documentation: formatDocumentation(operation), attributes, resultType: output };
}
