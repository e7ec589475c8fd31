import type { Thread } from "../../../generated/typescript/index.js";
import type { Row, Screen } from "./screen.js";

/** Renders the notices about the server, followed by the thread `threadId`. */
export function render(screen: Screen, threadId: string): string {
  const notices = screen.notices.map((text) => formatLine("!", text));
  return [...notices, ...(screen.threads.get(threadId) ?? []).flatMap(renderRow)].join("\n");
}

/** Renders the numbered list of stored threads. */
export const renderThreads = (threads: Thread[]): string =>
  threads.map(({ preview }, index) => formatLine(`${index + 1}.`, preview || "(empty)")).join("\n");

function renderRow(row: Row): string[] {
  switch (row.type) {
    case "notice":
      return [formatLine("!", row.text)];
    case "userMessage":
      return [formatLine("you:", row.text)];
    case "agentMessage":
      return row.outcome === "discarded"
        ? []
        : [formatLine(`agent (${toLowerCaseWords(row.outcome ?? "writing")}):`, row.text)];
    case "commandExecution":
      return [formatLine(`command (${toLowerCaseWords(row.status)}):`, `${row.command}\n${row.output}`.trimEnd())];
  }
}

const toLowerCaseWords = (name: string) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** Escapes control characters and indents later lines, so that `text` cannot control the terminal or imitate a row. */
export const formatLine = (label: string, text: string): string =>
  `${label} ${text}`
    .replace(/\r?\n/g, "\n    ")
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
