import { type Message, messageGroupKeys, messageGroups } from "../../ir/program.js";
import { emitMatch, type MatchArm } from "./messages.js";
import { allocateVariantNames } from "./names.js";
import { createWriter, formatBlock, formatDocComment, formatItem, formatString } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

const tagHeader = "#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]\npub enum Tag";

const hasTagsTrait = `/// An event or a wire message.
pub trait HasTags {
    fn tags(&self) -> &'static [Tag];

    fn has_tag(&self, tag: Tag) -> bool {
        self.tags().contains(&tag)
    }
}`;

/** Returns `tags.rs`, which has `Tag` and the tags of each message. */
export function emitTagsModule(renderer: RustTypeRenderer): string {
  const { tags } = renderer.program;
  const writer = createWriter();
  const tagNames = allocateVariantNames([...tags.keys()], (tag) => tag);
  const variants = [...tagNames].map(([tag, name]) => {
    const comment = formatDocComment({ description: tags.get(tag) });
    return `${comment}#[serde(rename = ${formatString(tag)})]\n${name},`;
  });
  writer.writeSection("/// A class of messages that the definition declares. It is independent of persistence.");
  writer.writeLine(formatItem(formatBlock(tagHeader, variants)));
  writer.writeSection(hasTagsTrait);

  function getArm(message: Message): MatchArm {
    const paths = message.tags.map((tag) => `Tag::${tagNames.get(tag)}`);
    return { value: `&[${paths.join(", ")}]` };
  }
  for (const group of messageGroupKeys) {
    const typeName = writer.referenceSymbol("crate", messageGroups[group].typeName);
    const body = emitMatch(renderer, { group, scrutinee: "self", getArm, unknownArm: { value: "&[]" } });
    const method = formatBlock("fn tags(&self) -> &'static [Tag]", [body]);
    writer.writeSection(formatItem(formatBlock(`impl HasTags for ${typeName}`, [method])));
  }
  return writer.toString();
}
