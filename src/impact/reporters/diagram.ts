import { posix } from "node:path";
import { formatCodeBlock, escapeMermaidLabel } from "../../diagnostics/markdown.js";
import { toSingleLine } from "./rich-text.js";
import { needsAttention, formatLocation, type VariantReport } from "./variant-report.js";

const maxNodesPerKind = 6;
const maxLabelLength = 60;
const shapes = { box: ["[", "]"], stored: ["[(", ")]"], wire: ["(", ")"], route: ["{{", "}}"] } as const;
const outlines = { swallowed: "#d29922", "breaks-build": "#f85149", handled: "#3fb950", ignored: "#8b949e" };

/** Renders a Mermaid flowchart from the sites that emit a variant to the sites that consume it. */
export function renderDiagram({ answers, entries }: VariantReport): string {
  const ids = new Map<string, string>();
  const lines = new Set<string>();
  const addNode = (kind: string, label: string, shape: keyof typeof shapes, key = label) => {
    const id = ids.get(`${kind} ${key}`) ?? `n${ids.size}`;
    if (ids.has(`${kind} ${key}`)) return id;
    ids.set(`${kind} ${key}`, id);
    const [before, after] = shapes[shape];
    lines.add(
      `${id}${before}${escapeMermaidLabel([...toSingleLine(label)].slice(0, maxLabelLength).join(""))}${after}`,
    );
    return id;
  };
  const addWireNode = (name: string) => addNode("wire", name, "wire");

  for (const event of answers?.events.slice(0, maxNodesPerKind) ?? []) {
    const from = addNode("event", event.name, event.persistence === "transient" ? "box" : "stored");
    const arrow = event.projection === "manual" ? "-. manual .->" : "-->";
    for (const { name } of event.to.slice(0, maxNodesPerKind)) lines.add(`${from} ${arrow} ${addWireNode(name)}`);
  }
  const routes = new Map<string, string>();
  for (const { name, from, route } of answers?.messages.slice(0, maxNodesPerKind) ?? []) {
    const label = from === "client" ? "server" : typeof route === "string" ? route : route.scope;
    const start = addWireNode(name);
    routes.set(name, addNode("route", label, "route", name));
    lines.add(`${start} --> ${routes.get(name)}`);
  }
  for (const { variant, sites } of entries.slice(0, maxNodesPerKind)) {
    const isEvent = variant.message?.group === "events";
    const self = isEvent ? addNode("event", variant.name, "box") : addWireNode(variant.name);
    const consumed = (!isEvent && routes.get(variant.name)) || self;
    for (const site of sites.filter((s) => s.status !== "swallowed" || needsAttention(s)).slice(0, maxNodesPerKind)) {
      const location = formatLocation(site);
      const id = addNode(site.status, posix.basename(location), "box", location);
      if (site.status === "emits") lines.add(`${id} -- emits --> ${self}`);
      else {
        lines.add(`${consumed} ${site.status === "handled" ? "-->" : "--x"}|${escapeMermaidLabel(site.status)}| ${id}`);
        lines.add(`style ${id} stroke:${outlines[site.status]},stroke-width:2px`);
      }
    }
  }
  return formatCodeBlock(["flowchart LR", ...lines].join("\n  "), "mermaid");
}
