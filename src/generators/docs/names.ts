// The anchors of the page, and the headings and links that use them.

import { formatCodeSpan } from "../../diagnostics/markdown.js";
import type { Message, MessageGroup } from "../../ir/program.js";

type Namespace = MessageGroup | "type" | "promise";

/** Returns an anchor that no other name has. GitHub ignores case in anchors, so upper case is escaped too. */
function getAnchor(namespace: Namespace, name: string): string {
  const escapeCharacter = (character: string) =>
    /[A-Z]/.test(character) ? `-${character.toLowerCase()}` : `_${character.codePointAt(0)!.toString(16)}_`;
  const escapeText = (text: string) => text.replace(/[^a-z0-9]/gu, escapeCharacter);
  return `${escapeText(namespace)}--${escapeText(name)}`;
}

/** Formats the heading that `formatLink` links to. */
export const formatHeading = (namespace: Namespace, name: string): string =>
  `### <a id="${getAnchor(namespace, name)}"></a>${formatCodeSpan(name)}`;

/** Formats a link to the section of a type, promise or message. */
export const formatLink = (namespace: Namespace, name: string): string =>
  `[${formatCodeSpan(name)}](#${getAnchor(namespace, name)})`;

/** Formats a link to the section of a message. */
export const formatMessageLink = ({ group, name }: Message): string => formatLink(group, name);
