import { getMessages, type MessageGroup, messageGroupKeys, messageGroups, type Program } from "../../ir/program.js";
import { getNameProperty, getResultsTypeName } from "./names.js";
import { createWriter, emitLiteral, quote } from "./syntax.js";

/** Emits `decoders.ts`: a decoder for each message group and for each side's results, and `validate`. */
export function emitDecodersModule(program: Program): string {
  const writer = createWriter();
  const findReader = writer.referenceSymbol("./checks.js", "findReader");
  function writeExport(name: string, comment: string, factory: string, type: string, args: string[]): void {
    const callee = writer.referenceSymbol("./runtime/decoding.js", factory);
    const call = `${callee}<${type}>(${[findReader, ...args].join(", ")})`;
    writer.writeSection(`/** ${comment} */\nexport const ${name} = /* @__PURE__ */ ${call};`);
  }

  for (const group of messageGroupKeys) {
    const type = writer.referenceType("./messages.js", messageGroups[group].typeName);
    const args = [quote(group), quote(getNameProperty(program, group)), ...emitAliasArgument(program, group)];
    writeExport(`decode${type}`, `Validates parsed JSON as \`${type}\`. Never throws.`, "createDecoder", type, args);
  }
  for (const group of messageGroupKeys) {
    const { typeName, from, isRequest } = messageGroups[group];
    if (!isRequest) continue;
    const type = writer.referenceType("./messages.js", getResultsTypeName(group));
    const name = from === "client" ? "decodeClientResult" : "decodeServerResult";
    const comment = `Validates the result of the \`${typeName}\` named \`method\`. Never throws.`;
    const args = [quote(`${from}Results`), ...emitAliasArgument(program, group)];
    writeExport(name, comment, "createResultDecoder", type, args);
  }
  const comment = "Validates a value against a declared type. Returns the errors, or an empty array if it is valid.";
  writeExport("validate", comment, "createValidator", writer.referenceType("./type-names.js", "Types"), []);
  return writer.toString();
}

/** Emits the `[alias, name]` pairs of `group` as an argument, which is omitted if there are none. */
function emitAliasArgument(program: Program, group: MessageGroup): string[] {
  const pairs = getMessages(program, [group]).flatMap(({ name, aliases }) => aliases.map((alias) => [alias, name]));
  return pairs.length > 0 ? [emitLiteral(pairs)] : [];
}
