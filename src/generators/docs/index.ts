import { escapeMarkdown, formatCodeSpan, formatMarkdownTable } from "../../diagnostics/markdown.js";
import {
  getEvents,
  getMessages,
  getProjectionTargets,
  type Message,
  type MessageGroup,
  messageGroupKeys,
  type Program,
} from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { type Generator, skipMemoization } from "../generator.js";
import { createUnformattedDirectory } from "../unformatted.js";
import { escapeInvisibleCharacters } from "../visible.js";
import { formatDiagrams } from "./diagram.js";
import { formatEventTable, formatMessage } from "./messages.js";
import { formatMessageLink } from "./names.js";
import { formatMetrics, formatPromises } from "./promises.js";
import { formatInlineDescription, formatParagraphs } from "./prose.js";
import { formatDeclaration, formatLabeledType } from "./types.js";

const groupTitles: Record<MessageGroup, string> = {
  events: "Events",
  serverNotifications: "Server notifications",
  clientNotifications: "Client notifications",
  clientRequests: "Client requests",
  serverRequests: "Server requests",
};

const diagramLegend =
  "A cylinder is an event that may be stored, a dotted arrow a manual projection, and a hexagon a route.";

/** Generates the protocol's reference page. */
export const generateDocs: Generator = (program, { memoize }) =>
  createUnformattedDirectory("docs", { "README.md": () => renderReference(program, memoize) });

/** Returns the reference page as Markdown. Each section is a list of blocks, and is omitted if it has none. */
export function renderReference(program: Program, memoize = skipMemoization): string {
  const { graph } = program;
  const eventsByTarget = groupEventsByTarget(program);
  const groupSections = messageGroupKeys.map((group) => ({
    title: groupTitles[group],
    blocks: formatGroup(program, group, eventsByTarget),
  }));
  const declarations = graph.declarationNames.map((name) =>
    memoize("docs", name, () => formatDeclaration(name, graph.getDeclaration(name))),
  );
  const sections = [
    { title: "From event to route", blocks: formatEventFlow(program) },
    { title: "The wire", blocks: formatWire(program) },
    { title: "Promises", blocks: formatPromises(program) },
    { title: "Metrics", blocks: formatMetrics(program) },
    ...groupSections,
    { title: "Types", blocks: declarations },
  ].filter(({ blocks }) => blocks.length > 0);

  const contents = sections.map(({ title }) => `- [${title}](#${title.toLowerCase().replaceAll(" ", "-")})`);
  const page = [
    `# ${escapeMarkdown(`${program.name} ${program.version ?? ""}`)}`,
    ...formatParagraphs(program.description),
    contents.join("\n"),
    ...sections.flatMap(({ title, blocks }) => [`## ${title}`, ...blocks]),
  ];
  return escapeInvisibleCharacters(`${page.filter(Boolean).join("\n\n")}\n`);
}

function groupEventsByTarget(program: Program): Map<Message, Message[]> {
  const eventsByTarget = new Map<Message, Message[]>();
  for (const event of getEvents(program)) {
    for (const target of getProjectionTargets(program, event)) eventsByTarget.getOrInsert(target, []).push(event);
  }
  return eventsByTarget;
}

function formatGroup(program: Program, group: MessageGroup, eventsByTarget: Map<Message, Message[]>): string[] {
  const messages = getMessages(program, [group]);
  const blocks = messages.flatMap((message) => formatMessage(program, message, eventsByTarget.get(message) ?? []));
  // The event table already links to each event.
  if (messages.length < 2 || group === "events") return blocks;
  return [messages.map((message) => `- ${formatMessageLink(message)}`).join("\n"), ...blocks];
}

function formatEventFlow(program: Program): string[] {
  if (program.messages.events.size === 0) return [];
  const diagrams = formatDiagrams(program);
  return [formatEventTable(program), ...(diagrams.length > 0 ? [diagramLegend] : []), ...diagrams];
}

function formatWire(program: Program): string[] {
  if (getMessages(program).length === 0) return [];
  const { jsonrpc, optIn } = program.wire;
  const { layout, envelope } = program.binding;
  const blocks = [`Messages follow JSON-RPC 2.0, ${jsonrpc ? "with" : "but without"} the \`jsonrpc\` member.`];
  if (optIn) {
    const location = `${formatCodeSpan(optIn.path)} in ${formatCodeSpan(optIn.request)}`;
    blocks.push(`A client opts in to what is experimental with ${location}.`);
  }
  if (hasFields(envelope)) {
    blocks.push(...formatLabeledType(`Members beside ${layout.name} and ${layout.input}`, envelope));
  }
  if (hasFields(program.contextType)) {
    blocks.push(...formatLabeledType("What a listener knows when it projects an event", program.contextType));
  }
  const tagRows = [...program.tags].map(([tag, text]) => [formatCodeSpan(tag), formatInlineDescription(text)]);
  if (tagRows.length > 0) blocks.push(formatMarkdownTable(["Tag", "Meaning"], tagRows));
  return blocks;
}

const hasFields = ({ target }: TypeReference): boolean => target.kind === "object" && target.fields.size > 0;
