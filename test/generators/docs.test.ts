import { expect, test } from "vitest";
import { renderReference } from "../../src/generators/docs/index.js";
import { compileProgram } from "../support/definition.js";

const page = renderReference(
  compileProgram(`
    context: { threadId: string }
    scopes: { thread: params.threadId }
    types:
      Turn: { fields: { id: { type: string, description: "<script> | *x* \`a|b\`" }, count?: { type: integer, minimum: 0 } } }
      turn: { tag: type, variants: { one: { turns: "Turn[]" } } }
    events:
      warned: { description: Review refused., payload: { turn: Turn }, persistence: transient, projection: warning }
      kept: { persistence: durable, projection: none }
    serverNotifications:
      warning: { params: { threadId: string, turn: Turn }, scope: thread }
  `),
);
const pageWithoutLinks = page.replace(/\[(`.*?`)\]\(#.*?\)/g, "$1");

test.each([
  "| `warned` | Review refused. | `warning` | thread, by `params.threadId` | no |",
  "| `kept` |  | nothing: it stays in the engine |  | yes |",
  "  event_warned --> wire_warning",
  "  wire_warning --> route_thread",
  "- Projected from: `warned`",
  "| `id` | string | yes | &#60;script&#62; \\| \\*x\\* `a\\|b` |",
  "| `count` | integer (at least 0) | no |  |",
  "| `turns` | array of `Turn` | yes |  |",
])("the page has the line %s", (line) => expect(pageWithoutLinks.split("\n")).toContain(line));

test("each link leads to one anchor, even where names differ only in case", () => {
  const anchors = [...page.matchAll(/<a id="(.*?)"/g)].map(([, id]) => id.toLowerCase());
  const links = [...page.matchAll(/`\]\(#(.*?)\)/g)].map(([, id]) => id);
  expect(new Set(anchors).size).toBe(5);
  expect(anchors).toEqual(expect.arrayContaining(links));
});

test("a large protocol gets several diagrams, each within Mermaid's limits", () => {
  const names = Array.from({ length: 600 }, (_, index) => `${"long".repeat(30)}${index}`);
  const events = names.map((name) => `  e${name}: { persistence: durable, projection: ${name} }\n`).join("");
  const program = compileProgram(
    `events:\n${events}serverNotifications:\n${names.map((n) => `  ${n}: {}\n`).join("")}`,
  );
  const diagrams = renderReference(program).match(/```mermaid[^`]*/g);
  const edgeCounts = diagrams.map((diagram) => diagram.split("-->").length - 1);
  expect(edgeCounts.reduce((a, b) => a + b)).toBe(1200);
  expect(Math.max(...edgeCounts)).toBeLessThan(500);
  expect(Math.max(...diagrams.map(({ length }) => length))).toBeLessThan(50_000);
});
