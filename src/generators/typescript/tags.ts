import { getMessages, type Program } from "../../ir/program.js";
import { emitDocComment, emitLiteral, emitPropertyName, emitUnionType, quote } from "./syntax.js";

/** Emits `tags.ts`, which exports `Tag` and `hasTag`. */
export function emitTagsModule(program: Program): string {
  const messages = getMessages(program);
  const members = [...program.tags].map(([tag, description]) => {
    const eventNames: string[] = [];
    const operationNames: string[] = [];
    for (const { kind, name, aliases, tags } of messages) {
      if (tags.includes(tag)) (kind === "event" ? eventNames : operationNames).push(name, ...aliases);
    }
    const entry = { types: eventNames, methods: [...new Set(operationNames)] };
    return `${emitDocComment({ description })}${emitPropertyName(tag)}: ${emitLiteral(entry)},\n`;
  });
  return `import { createTagTest } from "./runtime/tags.js";

/** A class of messages that the definition declares under \`tags\`. It does not affect persistence. */
export type Tag = ${emitUnionType([...program.tags.keys()].map(quote))};

/** Whether an event or a wire message has a tag. */
export const hasTag = /* @__PURE__ */ createTagTest<Tag>({\n${members.join("")}});
`;
}
