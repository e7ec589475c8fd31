import { escapeMermaidLabel, formatCodeBlock } from "../../diagnostics/markdown.js";
import { getEvents, getProjectionTargets, type Message, type Program } from "../../ir/program.js";
import { NameAllocator } from "../name-allocator.js";

/** Mermaid draws at most 500 edges and 50,000 characters, and a diagram is unreadable well below those limits. */
const maxPathCount = 60;
const maxLabelLength = 80;
const maxIdLength = 40;

/** The delimiters of each Mermaid node shape. */
const nodeShapes = {
  rectangle: ["[", "]"],
  cylinder: ["[(", ")]"],
  rounded: ["(", ")"],
  hexagon: ["{{", "}}"],
} as const;

/** An event and one message that it is projected to. */
interface ProjectionPath {
  event: Message;
  target: Message;
}

/** Formats Mermaid diagrams that lead from each event to its route. A large protocol gets several. */
export function formatDiagrams(program: Program): string[] {
  const paths = getEvents(program).flatMap((event) =>
    getProjectionTargets(program, event).map((target) => ({ event, target })),
  );
  const diagrams = [];
  for (let start = 0; start < paths.length; start += maxPathCount) {
    diagrams.push(formatDiagram(paths.slice(start, start + maxPathCount)));
  }
  return diagrams;
}

function formatDiagram(paths: readonly ProjectionPath[]): string {
  const allocator = new NameAllocator();
  const ids = new Map<string, string>();
  const lines = new Set(["flowchart LR"]);
  function addNode(kind: string, name: string, shape: keyof typeof nodeShapes): string {
    // The id is derived from the name, so that a new event changes no other line.
    const preferredId = `${kind}_${name.replace(/\W/g, "_").slice(0, maxIdLength)}`;
    const id = ids.getOrInsertComputed(`${kind} ${name}`, () => allocator.allocate(preferredId));
    const [opening, closing] = nodeShapes[shape];
    lines.add(`  ${id}${opening}${formatLabel(name)}${closing}`);
    return id;
  }

  for (const { event, target } of paths) {
    const eventId = addNode("event", event.name, event.persistence === "transient" ? "rectangle" : "cylinder");
    const wireId = addNode("wire", target.name, "rounded");
    const routeId = addNode("route", getRouteName(target), "hexagon");
    lines.add(`  ${eventId} ${event.projection?.kind === "manual" ? "-.->" : "-->"} ${wireId}`);
    lines.add(`  ${wireId} --> ${routeId}`);
  }
  return formatCodeBlock([...lines].join("\n"), "mermaid");
}

const getRouteName = ({ scope }: Message): string =>
  scope?.kind === "scoped" ? scope.name : (scope?.kind ?? "global");

/** Escapes `name`, and truncates it between code points until the result has at most `maxLabelLength` characters. */
function formatLabel(name: string): string {
  const characters = [...name].slice(0, maxLabelLength);
  while (escapeMermaidLabel(characters.join("")).length > maxLabelLength) characters.pop();
  return escapeMermaidLabel(characters.join(""));
}
