import { escapeMarkdown, formatCodeBlock, formatCodeSpan, formatMarkdownTable } from "../../diagnostics/markdown.js";
import {
  getEvents,
  getProjectionTargets,
  type Message,
  type Program,
  type ValueSource,
  type Wait,
} from "../../ir/program.js";
import { formatHeading, formatMessageLink } from "./names.js";
import { formatJson, formatParagraphs, formatStatusLabels } from "./prose.js";
import { formatLabeledType } from "./types.js";

const todoLabel = "not decided yet";
const persistenceLabels = { durable: "yes", transient: "no", manual: "decided in code", todo: `${todoLabel}, so yes` };

/** Formats a table of each event's description, projection, route and persistence. */
export function formatEventTable(program: Program): string {
  const rows = getEvents(program).map((event) => [
    formatMessageLink(event),
    formatParagraphs(event.description)[0] ?? "",
    formatProjection(program, event),
    [...new Set(getProjectionTargets(program, event).map(formatRoute))].join("; "),
    persistenceLabels[event.persistence ?? "todo"],
  ]);
  return formatMarkdownTable(["Event", "Emitted when", "Projected to", "Routed to", "Survives a restart"], rows);
}

/** Formats the section of `message`. `sourceEvents` are the events that are projected to it. */
export function formatMessage(program: Program, message: Message, sourceEvents: readonly Message[]): string[] {
  const { input, output } = message;
  const blocks = [
    formatHeading(message.group, message.name),
    formatStatusLabels(message).join(" "),
    ...formatParagraphs(message.description),
    formatProperties(program, message, sourceEvents),
  ];
  if (input) blocks.push(...formatLabeledType(getInputLabel(message), input));
  if (output) blocks.push(...formatLabeledType("Result", output));
  for (const example of message.examples) {
    blocks.push("**Example**", formatCodeBlock(JSON.stringify(example, null, 2), "json"));
  }
  return blocks;
}

function getInputLabel({ kind, isInputRequired }: Message): string {
  if (kind === "event") return "Payload";
  return isInputRequired ? "Params" : "Params (optional)";
}

/** Formats the properties that `message` has as a list. */
function formatProperties(program: Program, message: Message, sourceEvents: readonly Message[]): string {
  const { projection, persistence, wait, withdrawnBy, catalog } = message;
  const formatNames = (names: readonly string[]) => names.map(formatCodeSpan).join(", ");
  const { set, drop } = projection?.kind === "automatic" ? projection : { set: {}, drop: [] };
  const properties = {
    "Projected to": projection && formatProjection(program, message),
    Sets: Object.entries(set).map(formatAssignment).join(", "),
    "Left off the wire": formatNames(drop),
    "Survives a restart": persistence && persistenceLabels[persistence],
    "Projected from": sourceEvents.map(formatMessageLink).join(", "),
    "Routed to": message.kind !== "event" && message.sender === "server" && formatRoute(message),
    "The server waits": wait && formatWait(wait),
    "Withdrawn by": withdrawnBy && formatCodeSpan(withdrawnBy.message),
    Tags: formatNames(message.tags),
    "Also read as": formatNames(message.aliases),
    Catalog: catalog && formatCodeSpan(catalog),
  };
  const items = Object.entries(properties).flatMap(([label, text]) => (text ? `- ${label}: ${text}` : []));
  return items.join("\n");
}

function formatAssignment([field, source]: [string, ValueSource]): string {
  const value = typeof source === "string" ? `from ${formatCodeSpan(source)}` : `is ${formatJson(source.const)}`;
  return `${formatCodeSpan(field)} ${value}`;
}

function formatWait(wait: Wait): string {
  if (wait === "block") return "until it is answered";
  if (wait === "suspend") return "with the work suspended";
  return `${wait.timeoutMs} ms, then assumes ${formatJson(wait.otherwise)}`;
}

function formatRoute({ scope }: Message): string {
  if (scope?.kind === "scoped") return `${escapeMarkdown(scope.name)}, by ${formatCodeSpan(scope.key.join("."))}`;
  return scope?.kind === "todo" ? todoLabel : "global";
}

function formatProjection(program: Program, event: Message): string {
  const kind = event.projection?.kind;
  if (kind === "none") return "nothing: it stays in the engine";
  const targets = getProjectionTargets(program, event).map(formatMessageLink).join(", ");
  return kind === "manual" ? `${targets} (manual)`.trim() : targets || todoLabel;
}
