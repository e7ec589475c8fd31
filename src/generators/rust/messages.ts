import { getMessages, type Message, type MessageGroup, messageGroupKeys, messageGroups } from "../../ir/program.js";
import { emitEnum, emitUnknownVariant, getTagCodec, unknownVariantClause } from "./enums.js";
import { unknownVariantName } from "./names.js";
import { hasDefault } from "./structs.js";
import { allowUnusedImports, createWriter, formatBlock, formatDocComment, formatItem, formatString } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

const groupDescriptions: Record<MessageGroup, string> = {
  events: "The events that the engine emits.",
  serverNotifications: "The notifications that the server sends.",
  clientNotifications: "The notifications that a client sends.",
  clientRequests: "The requests that a client sends.",
  serverRequests: "The requests that the server sends.",
};

const commonTypes = `/// An event, with the id of its turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Event {
    pub id: String,
    pub msg: EventMsg,
}
record!(Event);

/// Any frame that a client sends.
pub type ClientMessage = Incoming<ClientNotification, ClientRequest>;

/// Any frame that the server sends.
pub type ServerMessage = Incoming<ServerNotification, ServerRequest>;`;

const frameConversion = `impl<M> From<M> for Frame<M> {
    fn from(message: M) -> Self {
        Self { message, envelope: types::WireEnvelope::default() }
    }
}`;

/** Returns the variant for `message`. If it has data, `data` follows in parentheses: by default, the type. */
export function emitMessageVariant(renderer: RustTypeRenderer, message: Message, data?: string): string {
  const name = renderer.getVariantName(message);
  return message.input ? `${name}(${data ?? renderer.renderInputType(message)})` : name;
}

/** One arm of a `match` on a group of messages. */
export interface MatchArm {
  /** The variable that the variant's data is bound to, if `value` uses it. */
  binding?: string;
  value: string;
}

/** A `match` on a group of messages. */
export interface MessageMatch {
  group: MessageGroup;
  scrutinee: string;
  getArm(message: Message): MatchArm;
  unknownArm: MatchArm;
}

/** Returns a `match` that names every variant. It has no wildcard arm, so a new variant fails the build. */
export function emitMatch(renderer: RustTypeRenderer, { group, scrutinee, getArm, unknownArm }: MessageMatch): string {
  const { typeName } = messageGroups[group];
  const arms = getMessages(renderer.program, [group]).map((message) => {
    const { binding = "_", value } = getArm(message);
    return `${typeName}::${emitMessageVariant(renderer, message, binding)} => ${value},`;
  });
  arms.push(`${typeName}::${unknownVariantName}(${unknownArm.binding ?? "_"}) => ${unknownArm.value},`);
  return formatBlock(`match ${scrutinee}`, arms);
}

/** Returns the module of the runtime that reads and writes the input of `message`. */
function getInputCodec(renderer: RustTypeRenderer, message: Message): string {
  if (message.kind === "event") return getTagCodec(renderer.types.getMessageTypes(message).inputHasTag);
  return message.isInputRequired ? "required" : "optional";
}

function emitGroupEnum(renderer: RustTypeRenderer, group: MessageGroup): string {
  const { typeName, tag } = messageGroups[group];
  const variants: string[] = [];
  const macroArms: string[] = [];
  for (const message of getMessages(renderer.program, [group])) {
    variants.push(`${formatDocComment(message)}${emitMessageVariant(renderer, message)},`);
    const names = [message.name, ...message.aliases].map(formatString).join(" | ");
    macroArms.push(`${names} => ${emitMessageVariant(renderer, message, getInputCodec(renderer, message))},`);
  }
  variants.push(emitUnknownVariant("Unrecognized"));
  const isEvents = group === "events";
  const macroHeader = isEvents ? `${typeName} by ${formatString(tag)}` : typeName;
  const macroInput = formatBlock(macroHeader, macroArms) + unknownVariantClause;
  return emitEnum({ typeName, variants, macro: isEvents ? "tagged" : "messages", macroInput });
}

/** Returns `messages.rs`, which has one enum for each group of messages. */
export function emitMessagesModule(renderer: RustTypeRenderer): string {
  const writer = createWriter(allowUnusedImports, {
    serde: ["Deserialize", "Serialize"],
    crate: ["Frame", "Incoming", "Unrecognized", "types"],
    "crate::runtime::messages": ["messages"],
    "crate::runtime::records": ["record"],
    "crate::runtime::tagged": ["tagged"],
  });
  writer.writeSection('/// Whether each message has `"jsonrpc": "2.0"`.');
  writer.writeLine(`pub const JSON_RPC: bool = ${renderer.program.wire.jsonrpc};`);
  writer.writeSection(commonTypes);
  if (hasDefault(renderer.types.envelope)) writer.writeSection(frameConversion);
  for (const group of messageGroupKeys) {
    writer.writeSection(`/// ${groupDescriptions[group]}`);
    writer.writeLine(emitGroupEnum(renderer, group));
  }
  return writer.toString();
}

/** Returns the module with one type for each request. Requests can share their params, so those cannot carry the trait. */
export function emitRequestsModule(renderer: RustTypeRenderer, group: "clientRequests" | "serverRequests"): string {
  const enumPath = `crate::${messageGroups[group].typeName}`;
  const writer = createWriter(`//! ${groupDescriptions[group]} Each type links a method to its params and its result.`);
  for (const request of getMessages(renderer.program, [group])) {
    const name = renderer.getVariantName(request);
    const inputType = renderer.renderInputType(request);
    const outputType = renderer.renderQualifiedType(renderer.types.getMessageTypes(request).output!);
    const signature = `fn request(${inputType ? "params" : "()"}: Self::Params) -> Self::Request`;
    const implementation = formatBlock(`impl crate::Method for ${name}`, [
      `const NAME: &'static str = ${formatString(request.name)};`,
      `type Request = ${enumPath};`,
      `type Params = ${toAbsolutePaths(inputType ?? "()")};`,
      `type Result = ${toAbsolutePaths(outputType)};`,
      "",
      formatBlock(signature, [`${enumPath}::${emitMessageVariant(renderer, request, "params")}`]),
    ]);
    writer.writeSection(formatDocComment(request) + formatItem(`pub enum ${name} {}`));
    writer.writeSection(formatItem(implementation));
  }
  return writer.toString();
}

const parentModules: Record<string, string> = {
  types: "crate",
  Option: "std::option",
  String: "std::string",
  Vec: "std::vec",
};

/** The type of a request can shadow a name of the prelude. */
const toAbsolutePaths = (type: string): string =>
  type.replace(/(?<![\w:])(types|Option|String|Vec)\b/g, (name) => `${parentModules[name]}::${name}`);
