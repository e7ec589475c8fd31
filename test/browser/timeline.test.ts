import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import {
  createResponse,
  createNotification,
  createRequest,
  messages,
  promises,
  openTimeline,
  formatTrace,
} from "./traffic.js";

const twoTurns = [
  createNotification("turn/started", { turnId: "a" }),
  createNotification("turn/started", { turnId: "b" }),
  createNotification("item/started", { turnId: "b", id: "1", type: "shell", command: "ls" }),
  createNotification("item/started", { turnId: "a", id: "1", type: "shell", command: "sleep 9" }),
  createRequest(1, { turnId: "a" }),
  createResponse(1),
  createNotification("item/completed", { turnId: "b", id: "1" }),
  createNotification("turn/completed", { turnId: "a", status: "interrupted" }),
  createNotification("turn/completed", { turnId: "b" }),
  createRequest(2),
  createResponse(2),
];
const trace = { "trace.jsonl": formatTrace(twoTurns) };

test("nests items and requests in their turns, to scale, and marks the one that violates a promise", async () => {
  const { page, getRows, getTexts, errors, requests } = await openTimeline(trace);
  expect(await getTexts("Timeline")).toEqual([
    "turn a interrupted 700 ms",
    "shell sleep 9 never ended",
    "ask 100 ms",
    "turn b 700 ms",
    "shell ls 400 ms",
    "ask 100 ms",
  ]);
  const depths = await getRows("Timeline")
    .locator(".label")
    .evaluateAll((all) => all.map((label) => label.style.getPropertyValue("--depth")));
  expect(depths.join("")).toBe("011010");
  const [track, bar] = await Promise.all(
    [".track", ".bar"].map((part) => getRows("Timeline").nth(4).locator(part).boundingBox()),
  );
  expect((bar.x - track.x) / track.width).toBeCloseTo(0.2);
  expect(bar.width / track.width).toBeCloseTo(0.4);
  expect(await getTexts("Violations")).toEqual([expect.stringMatching(/line 4 .*items-close.*Every item completes/)]);
  expect(await getRows("Timeline").nth(1).getByRole("img", { name: "items-close, line 4" }).count()).toBe(1);
  expect(await getRows("Timeline").nth(4).getByRole("img").count()).toBe(0);
  await getRows("Timeline").nth(4).click();
  await page.getByText("Zoom to the selected row").click();
  expect((await getRows("Timeline").nth(4).locator(".bar").boundingBox()).width).toBeCloseTo(track.width);
  expect(await getRows("Timeline").nth(5).locator(".bar").isVisible()).toBe(false);
  await page.getByLabel("Scale").selectOption("By line");
  expect((await getTexts("Timeline"))[4]).toBe("shell ls 5 lines");
  expect({ errors, requests }).toEqual({ errors: [], requests: [page.url()] });
});

test("shows messages on a click and by keyboard", async () => {
  const { page, getRows, getPaneText } = await openTimeline(trace);
  expect(await getPaneText()).toContain('"command": "sleep 9"');
  await getRows("Timeline").nth(3).click();
  expect(await getPaneText()).toMatch(/turn\/started line 2 .*turn\/completed line 9 /s);
  await page.keyboard.press("ArrowDown");
  expect(await getPaneText()).toContain('"command": "ls"');
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  expect(await getPaneText()).toMatch(/^Line 1turn\/started/);
  await page.keyboard.press("End");
  expect(JSON.parse(await page.locator("pre").textContent())).toEqual(createResponse(2).message);
});

test("follows the light or dark setting", async () => {
  const { page } = await openTimeline(trace);
  const getBackground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  expect(await getBackground()).toBe("rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await getBackground()).toBe("rgb(21, 24, 29)");
});

test("opens on the first trace with a violation, and switches between traces", async () => {
  const { page, getTexts } = await openTimeline({
    "clean.jsonl": formatTrace([createRequest(1), createResponse(1)]),
    ...trace,
  });
  expect(await getTexts("Violations")).toHaveLength(1);
  await page.getByLabel("Trace").selectOption("clean.jsonl — 0 violations");
  expect([await getTexts("Violations"), await getTexts("Timeline")]).toEqual([[], ["ask 100 ms"]]);
});

test("uses line numbers without times, draws requests without promises, and lists a stray line", async () => {
  const bare = [createRequest(1), createNotification("note", { text: "hi" }), createResponse(1)].map(({ message }) =>
    JSON.stringify(message),
  );
  const { page, getTexts, getPaneText, errors } = await openTimeline(
    { "bare.jsonl": formatTrace([...bare, "WARN slow"]) },
    messages,
  );
  expect(await getTexts("Timeline")).toEqual(["ask 3 lines"]);
  expect(await page.getByLabel("Scale").count()).toBe(0);
  expect(await getPaneText()).toContain("Line 4 holds no message.");
  expect(errors).toEqual([]);
});

test.each(["</script><h4>hi</h4>", "<!--<script>", '"><h4 title="&amp;', "$& $` \\\u2028\ud800\t", "__proto__"])(
  "traffic stays text: %j",
  async (text) => {
    const sent = [createNotification(text, { [text]: text }), createNotification("turn/started", { turnId: text })];
    const { page, getRows, errors } = await openTimeline({ "trace.jsonl": formatTrace(sent) });
    await getRows("Messages").first().click();
    expect(JSON.parse(await page.locator("pre").textContent())).toEqual(sent[0].message);
    expect(await getRows("Messages").first().locator("b").textContent()).toBe(text);
    expect([await page.locator("h4").count(), await page.locator("script").count(), errors]).toEqual([0, 2, []]);
  },
);

test("the policy rejects a style that is not the page's own", async () => {
  const { page } = await openTimeline(trace);
  await expect(page.addStyleTag({ content: "b { color: red }" })).rejects.toThrow();
});

test("secrets are in no part of the file, even as a key or quoted by a violation", async () => {
  const definition = `${messages.replace("command?: string", "command?: { type: string, secret: true }").replaceAll(" id: string", " id: { type: string, secret: true }").replace("{ text: string }", "{ text: { type: string, secret: true } }")}${promises}
  adds-up:
    says: Notes add up.
    reconcile:
      delta: { message: note, key: [method], text: params.text }
      final: { message: turn/completed, key: [params.turnId], text: params.status }
`;
  const sent = [
    createRequest(1, { pin: "hunter1", apiKey: "hunter2" }),
    createNotification("turn/started", { turnId: "note" }),
    createNotification("item/started", { turnId: "note", id: "hunter3" }),
    createNotification("item/started", { turnId: "note", id: "hunter4", command: "hunter5" }),
    createNotification("note", { text: "hunter6" }),
    createNotification("turn/completed", { turnId: "note", status: "done" }),
  ];
  const { file, getTexts } = await openTimeline({ "trace.jsonl": formatTrace(sent) }, definition);
  expect((await getTexts("Violations")).join()).toMatch(/items-close.*adds-up/);
  expect(readFileSync(file, "utf8").match(/.{0,80}hunter./g)).toBeNull();
});

test("a long message is shortened, and says so", async () => {
  const sent = [
    createNotification("note", { text: "x".repeat(1e6) }),
    createNotification("note", { text: "", many: Array(1e5).fill("y") }),
  ];
  const { file, getRows, getPaneText } = await openTimeline({ "trace.jsonl": formatTrace(sent) });
  for (const row of await getRows("Messages").all()) {
    await row.click();
    expect(await getPaneText()).toMatch(/is shortened.*"method": "note"/s);
  }
  expect(statSync(file).size).toBeLessThan(100_000);
});

test("a trace larger than the heap keeps an early line that a late violation points at, and its turn", async () => {
  const createTurns = (name) =>
    Array.from({ length: 20_000 }, (_, index) => [
      createNotification("turn/started", { turnId: name + index }),
      createNotification("note", { text: "x".repeat(2_000) }),
      createNotification("turn/completed", { turnId: name + index }),
    ]).flat();
  const unclosed = [
    createNotification("turn/started", { turnId: "middle" }),
    createNotification("item/started", { turnId: "middle", id: "1", type: "shell", command: "the lost one" }),
    createNotification("turn/completed", { turnId: "middle" }),
  ];
  const long = { "long.jsonl": formatTrace([...createTurns("a"), ...unclosed, ...createTurns("b")]) };
  const { page, file, getTexts, getPaneText } = await openTimeline(long, undefined, {
    NODE_OPTIONS: "--max-old-space-size=80",
  });
  expect(await getPaneText()).toContain('"command": "the lost one"');
  expect((await getTexts("Timeline")).slice(-2)).toEqual(["turn middle 200 ms", "shell the lost one never ended"]);
  expect(await page.getByText("Omitted").textContent()).toMatch(/114,9\d\d of 120,003 messages/);
  expect(statSync(file).size).toBeLessThan(8e6);
});

test("many violations of one code do not hide another code", async () => {
  const responses = Array.from({ length: 300 }, (_, id) => createResponse(id));
  const { page, getTexts } = await openTimeline({ "trace.jsonl": formatTrace([...responses, twoTurns[0]]) });
  expect((await getTexts("Violations")).at(-1)).toContain("turns-close");
  expect(await page.getByText("Omitted").textContent()).toContain("200 of 301 violations");
});
