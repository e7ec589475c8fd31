import { getMessages, type MessageGroup, messageGroupKeys, messageGroups, type Program } from "../../ir/program.js";
import { toSnakeIdentifier } from "../identifiers.js";
import { getDecoderName, getResultDecoderName } from "./names.js";
import { createWriter, formatDict, formatString, writeDefinitionSeparator } from "./syntax.js";

const getVariableName = (group: MessageGroup): string => `_${toSnakeIdentifier(group)}`;

/** Returns `decoders.py`: a decoder for each group of messages, and for the results of each group of requests. */
export function emitDecodersModule(program: Program): string {
  const writer = createWriter("Decodes parsed JSON into messages.");
  const models = writer.referenceSymbol(".", "models");
  for (const group of messageGroupKeys) {
    const { typeName, tag } = messageGroups[group];
    const aliases = getMessages(program, [group]).flatMap((message) =>
      message.aliases.map((alias) => [alias, formatString(message.name)] as const),
    );
    writer.writeLine(`${getVariableName(group)} = rt.Decoder(${models}.${typeName}, "${tag}", ${formatDict(aliases)})`);
  }

  for (const group of messageGroupKeys) {
    const { typeName, from, isRequest } = messageGroups[group];
    writeDefinitionSeparator(writer);
    writer.writeBlock(`def ${getDecoderName(typeName)}(value: object) -> rt.Decoded[${models}.${typeName}]:`, () => {
      writer.writeLine(`"""Decodes parsed JSON as \`${typeName}\`. Never raises."""`);
      writer.writeLine(`return ${getVariableName(group)}.decode_message(value)`);
    });
    if (!isRequest) continue;
    const returnType = `rt.Decoded[${writer.referenceSymbol("typing", "Any")}]`;
    writeDefinitionSeparator(writer);
    writer.writeBlock(`def ${getResultDecoderName(from)}(method: str, value: object) -> ${returnType}:`, () => {
      writer.writeLine(`"""Decodes the result of a \`${typeName}\`. The request's \`decode_result\` is typed."""`);
      writer.writeLine(`return ${getVariableName(group)}.decode_result(method, value)`);
    });
  }
  return writer.toString();
}
