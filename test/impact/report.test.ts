import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { createFindingAt } from "../../src/diagnostics/finding.js";
import { formatReport } from "../../src/diagnostics/reporters/index.js";
import type { Format } from "../../src/diagnostics/report.js";
import type { Impact, RankedSite, Variant, VariantImpact } from "../../src/impact/impact.js";
import { createImpactReport } from "../../src/impact/reporters/index.js";
import { getMessages, messageGroups } from "../../src/ir/program.js";
import { compileProgram } from "../support/definition.js";

const program = compileProgram(`
  wire: { jsonrpc: false }
  context: { threadId: string }
  scopes: { thread: params.threadId }
  tags: { notice: Shown aside. }
  types:
    Item: { tag: type, variants: { text: { text: string }, image: { url: string } } }
  events:
    guardian_warning:
      description: Review refused *too many* actions.
      payload: { message: string }
      persistence: transient
      projection: guardianWarning
    item_done: { payload: { item: Item }, persistence: durable, projection: { to: item/done, set: { turnId: event.id } } }
    private: { persistence: manual, projection: none }
    undecided: { persistence: todo, projection: todo }
    by_hand: { persistence: durable, projection: { to: guardianWarning, manual: true } }
    wide:
      payload: { a_field_whose_name_goes_on_and_on_for_a_long_time: string }
      persistence: durable
      projection: wider
  serverNotifications:
    guardianWarning: { params: { threadId: string, message: string }, scope: thread, tags: [notice] }
    item/done: { params: { threadId: string, turnId: string, item: Item }, scope: thread }
    wider: { params: { aFieldWhoseNameGoesOnAndOnForALongTime: string }, scope: global }
    direct: { scope: global }
`);

function createVariant(name: string, more: Partial<Variant> = {}): Variant {
  const message = getMessages(program).find((each) => each.name === name);
  return { union: message ? messageGroups[message.group].typeName : "Item", name, program, message, ...more };
}
const createSite = (line: number, status: RankedSite["status"], more: Partial<RankedSite> = {}): RankedSite => ({
  file: resolve("app/show.ts"),
  line,
  column: 3,
  within: "show",
  form: "switch with default",
  named: [],
  status,
  ...more,
});
const createEntry = (of: string | Variant, sites: RankedSite[] = [], testSites: RankedSite[] = []): VariantImpact => ({
  variant: typeof of === "string" ? createVariant(of) : of,
  like: [],
  sites,
  testSites,
});
const createImpact = (groups: VariantImpact[][], more: Partial<Impact> = {}): Impact => ({
  groups,
  scanned: 4,
  generated: [],
  stubs: [],
  findings: [],
  ...more,
});
const formatImpact = (impact: Impact, format: Format = "text", all = false) =>
  formatReport(createImpactReport(impact, { all }), format, () => undefined);
const formatAsOneLine = async (impact: Impact) => (await formatImpact(impact)).replace(/\s+/g, " ");

const why = "names warning, which has the same tag";
const lines = (itemCount: number, from: number) => Array.from({ length: itemCount }, (_, index) => from + index);
const guardianImpact = createImpact([
  [
    createEntry("guardian_warning", [createSite(1, "emits", { file: resolve("app/engine.ts"), within: "review" })]),
    createEntry(
      "guardianWarning",
      [
        createSite(10, "breaks-build", { why: "must name every variant" }),
        createSite(20, "swallowed", { why }),
        createSite(30, "ignored", { reason: "has no place for notices" }),
        ...lines(50, 100).map((line) => createSite(line, "swallowed")),
      ],
      [createSite(7, "breaks-build", { file: resolve("test/show.test.ts") })],
    ),
  ],
]);

describe("projection, persistence and routing", () => {
  test.each([
    ["guardian_warning", "Emitted Review refused *too many* actions."],
    ["guardian_warning", "to guardianWarning: threadId ← context.threadId, message ← payload.message"],
    ["guardian_warning", "Routed to the thread named by params.threadId"],
    ["guardian_warning", "Restart lost: the event is transient tagged notice; tags"],
    ["guardian_warning", "guardianWarning carries no turn id"],
    ["guardian_warning", "Nothing in the scanned files emits guardian_warning."],
    ["item_done", "turnId ← event.id"],
    ["item/done", "Restart survives: the event is durable"],
    ["item/done", "No consumer handles item/done."],
    ["private", "Projected never: it stays inside the engine Routed nowhere Restart depends: isPrivateDurable"],
    ["undecided", "Routed not decided yet (todo) Restart not decided yet (todo), so the event is stored"],
    ["by_hand", "manually to guardianWarning, by projectByHand"],
    ["direct", "Routed globally Restart not stored: only events are"],
    ["image", "Carried by item_done, item/done"],
    ["image", '{ "type": "image", "url": "url" }'],
  ])("%s: %s", async (name, expected) => {
    expect(await formatAsOneLine(createImpact([[createEntry(name)]]))).toContain(expected);
  });

  test.each([
    ["a message with a turn id", createImpact([[createEntry("item/done")]]), /no turn id/],
    ["a projected message", createImpact([[createEntry("item/done")]]), /emits/],
    ["an event with a site that emits it", guardianImpact, /Nothing in/],
    ["a handled message", createImpact([[createEntry("direct", [createSite(1, "handled")])]]), /No consumer/],
    [
      "a removed message",
      createImpact([[createEntry(createVariant("guardianWarning", { change: "removed" }))]]),
      /Note/,
    ],
    ["code that was not scanned", createImpact([[createEntry("direct")]], { scanned: 0 }), /emits|handles|[Ss]ite/],
    ["a variant with no definition", createImpact([[createEntry({ union: "U", name: "a" })]]), /Emitted|Routed|Note/],
  ])("no false statement is printed for %s", async (_, impact, unexpected) => {
    expect(await formatAsOneLine(impact)).not.toMatch(unexpected);
  });

  test("the wire JSON is the projection of the core JSON, beside it unless too wide", async () => {
    expect(await formatImpact(guardianImpact)).toMatch(
      /"message": "payload.message" +"params": \{\n.*"context.threadId"/,
    );
    expect(await formatImpact(createImpact([[createEntry("wide")]]))).toMatch(
      /core EventMsg\n[^]*\n {2}wire ServerNotification\n/,
    );
  });

  test("generated files, their tests and stubs are listed with the variant they belong to", async () => {
    const mentions = [createVariant("by_hand")];
    const stub = (name: string) =>
      createFindingAt(
        "stub-missing",
        { file: resolve("p.ts"), line: 1, column: 1 },
        `The function ${name} is missing.`,
      );
    const text = await formatAsOneLine(
      createImpact([[createEntry("by_hand")]], {
        generated: [
          { file: resolve("out/ts/a.ts"), change: "changed", mentions },
          { file: resolve("out/ts/b.ts"), change: "missing", mentions },
          { file: resolve("out/ts/c.ts"), change: "changed", mentions: [] },
          { file: resolve("out/tests/a.test.ts"), change: "none", mentions },
        ],
        stubs: [stub("projectByHand"), stub("projectByHandToo")],
      }),
    );
    expect(text).toContain("To write p.ts:1 The function projectByHand is missing. Generated");
    expect(text).toContain("gen will change out/ts/: a.ts, b.ts Tests in out/tests/a.test.ts");
    expect(text).toMatch(/1 other file.*1 stub/);
  });
});

describe("sites", () => {
  test("one variant has a short report, with the unrelated sites and the tests as counts", async () => {
    const text = await formatImpact(guardianImpact);
    expect(text.split("\n").length).toBeLessThanOrEqual(45);
    expect(Math.max(...text.split("\n").map((line) => line.length))).toBeLessThanOrEqual(100);
    expect(text.match(/\S+\.ts:\d+/g)).toEqual([
      "app/engine.ts:1",
      "app/show.ts:10",
      "app/show.ts:20",
      "app/show.ts:30",
    ]);
    for (const expected of [why, "has no place for notices", "50 sites", "1 in tests"])
      expect(text).toContain(expected);
  });

  test("--all lists every site, and those in tests separately", async () => {
    const text = await formatImpact(guardianImpact, "text", true);
    expect(text.match(/app\/show\.ts:\d+/g)).toHaveLength(53);
    expect(text).toMatch(/Sites in tests.*\n.*test\/show\.test\.ts:7/);
  });

  test("only those that need attention are annotated", async () => {
    const annotations = (await formatImpact(guardianImpact, "github"))
      .split("\n")
      .map((line) => line.split(",title")[0]);
    expect(annotations).toEqual([
      "::notice file=app/show.ts,line=10,col=3",
      "::warning file=app/show.ts,line=20,col=3",
    ]);
  });

  test("JSON has every site of every variant, in order", async () => {
    const { variants } = JSON.parse(await formatImpact(guardianImpact, "json"));
    expect(variants).toMatchObject([
      { union: "EventMsg", name: "guardian_warning", sites: [{ file: "app/engine.ts", line: 1, status: "emits" }] },
      { union: "ServerNotification", name: "guardianWarning", testSites: [{ file: "test/show.test.ts" }] },
    ]);
    expect(variants[1].sites.map((each: RankedSite) => each.line)).toEqual([10, 20, 30, ...lines(50, 100)]);
    expect(variants[1].sites[1]).toMatchObject({ function: "show", why });
  });
});

test("with no variant, the report states that nothing changed", async () => {
  expect(await formatImpact(createImpact([], { against: "v1" }))).toBe(
    "No variant was added, removed or changed since v1.",
  );
});

test("Markdown draws the path from the emitter to the site that swallows", async () => {
  const [, diagram = ""] = /```mermaid\n([^]*?)```/.exec(await formatImpact(guardianImpact, "markdown")) ?? [];
  const labels = new Map([...diagram.matchAll(/^ +(n\d+)[[({]+"(.*)"/gm)].map(([, id, label]) => [id, label]));
  const edges = [...diagram.matchAll(/^ +(n\d+) -.* (n\d+)$/gm)].map(([, a, b]) => `${labels.get(a)} ${labels.get(b)}`);
  expect(edges).toEqual([
    "guardian_warning guardianWarning",
    "guardianWarning thread",
    "engine.ts:1 guardian_warning",
    ...[10, 20, 30].map((line) => `thread show.ts:${line}`),
  ]);
});

describe("hundreds of variants and warnings", () => {
  const swallowing = lines(200, 1).map((line) => createSite(line, "swallowed", { why }));
  const many = createImpact(
    lines(600, 0).map((index) => [createEntry({ union: "U", name: `v${index}` }, index >= 500 ? swallowing : [])]),
    {
      findings: lines(900, 1).map((line) =>
        createFindingAt("todo", { file: "p.yaml", line, column: 1 }, "x".repeat(80)),
      ),
    },
  );

  test.each([false, true])("fit in a comment, with urgent sites first (all: %s)", async (all) => {
    const markdown = await formatImpact(many, "markdown", all);
    expect(markdown.length).toBeLessThan(65_000);
    expect(markdown.match(/`v\d+`/)?.[0]).toBe("`v500`");
    expect(markdown).toContain("details are left out");
  });

  test("stay short as text", async () => {
    const text = await formatImpact(many);
    expect(text.split("\n").length).toBeLessThan(200);
    expect(text).toMatch(/^U v500: 200 swallowed\n/);
    expect(text).toContain("900 findings");
  });
});

test("names and reasons stay text", async () => {
  const name = '<img src=x>|`"\u001b[2J\n# big';
  const impact = createImpact([
    [createEntry({ union: name, name }, [createSite(1, "ignored", { reason: name, within: name })])],
  ]);
  const [text, markdown] = [await formatImpact(impact), await formatImpact(impact, "markdown")];
  expect(text + markdown).not.toContain("\u001b");
  expect(markdown.replace(/`` .*? ``/g, "")).not.toMatch(/<img|^# big/m);
  const row = markdown.split("\n").find((line) => line.startsWith("| ignored"))!;
  expect(row.match(/(?<!\\)\|/g)).toHaveLength(5);
});

test("unions that share a name are reported under one title, each with its origin", async () => {
  const declaredIn = (origin: string) => [
    { ...createEntry({ union: "U", name: "a" }, [createSite(1, "handled")]), origin },
  ];
  const text = await formatImpact(createImpact([declaredIn(resolve("app/u.ts")), declaredIn("@scope/sdk")]));
  expect(text.match(/^U a$|Sites on .*/gm)).toEqual(["U a", "Sites on U of app/u.ts", "Sites on U of @scope/sdk"]);
});
