import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { generateProjects } from "../support/generated-projects.js";

const createDefinition = (validators) => `
  wire: { jsonrpc: false }
  generate: { validators: ${validators}, targets: [typescript] }
  scopes: { thread: params.threadId, job: params.job }
  tags: { notice: Shown aside., quiet: Never shown. }
  types:
    Item: { tag: type, variants: { text: { text: { type: string, minLength: 2 } }, group: { items: "Item[]" } } }
    Open: { tag: kind, open: true, variants: { known: { n: integer } } }
    Distinct: { type: array, uniqueItems: true }
  events:
    called: { payload: { method: string }, aliases: [invoked], persistence: durable, projection: none, tags: [quiet] }
  serverNotifications:
    item: { params: { threadId: string, item: Item }, scope: thread, aliases: [oldItem] }
    warning: { params: { threadId?: string | null }, scope: thread, tags: [notice] }
    started: { params: { thread: { fields: { id: string } } }, scope: { thread: params.thread.id } }
    progress: { params: { job: integer }, scope: job }
    login: { scope: global }
  clientRequests:
    count: { result: { total: integer } }
`;
const projects = await generateProjects({
  lazy: { definition: createDefinition("lazy") },
  standalone: { definition: createDefinition("standalone") },
});
const createItemMessage = (value) => ({ method: "item", params: { threadId: "t", item: value } });

describe.each(["lazy", "standalone"])("%s validators", (validators) => {
  const project = projects[validators];

  test("the output compiles", () => expect(project.getTypeErrors()).toEqual([]));

  test.each([
    [
      createItemMessage({ type: "group", items: [{ type: "text", text: 1 }] }),
      "/params/item/items/0/text",
      "must be string",
    ],
    [createItemMessage({ type: "text" }), "/params/item/text", "is required"],
    [createItemMessage({ type: "text", text: "😀" }), "/params/item/text", "must NOT have fewer than 2 characters"],
    [createItemMessage({ type: "image" }), "/params/item/type", 'must be one of "text", "group"'],
    [{ method: "item" }, "/params", "is required"],
    [{ method: 1 }, "/method", "must be string"],
    [null, "", "must be object"],
  ])("%j has one error, at %j", (message, path, text) => {
    const errors = [{ path, message: text }];
    expect(project.module.decodeServerNotification(message)).toEqual({ kind: "invalid", errors });
  });

  test.each(["later", "constructor", "__proto__", ""])("the method %j is unknown, not invalid", (method) => {
    const value = { method };
    expect(project.module.decodeServerNotification(value)).toEqual({ kind: "unknown", name: method, value });
  });

  test("an alias is read as the current name", () => {
    const message = { type: "called", method: "m" };
    expect(project.module.decodeEventMsg({ ...message, type: "invoked" })).toEqual({ kind: "ok", message });
  });

  test("a value that contains itself is invalid, and nothing is thrown", () => {
    const group = { type: "group", items: [] };
    group.items.push(group);
    expect(project.module.decodeServerNotification(createItemMessage(group)).kind).toBe("invalid");
  });

  test("results are checked by method", () => {
    const { decodeClientResult } = project.module;
    expect(decodeClientResult("count", { total: 1 })).toEqual({ kind: "ok", message: { total: 1 } });
    expect(decodeClientResult("count", {}).errors).toEqual([{ path: "/total", message: "is required" }]);
    expect(decodeClientResult("other", {}).kind).toBe("unknown");
  });

  test.each([
    ["Open", { kind: "later" }, true],
    ["Open", { kind: "known" }, false],
    ["Open", {}, false],
    ["Distinct", [{ a: [1] }, { a: [2] }], true],
    ["Distinct", [{ a: [1] }, { a: [1] }], false],
    ["Missing", 1, false],
  ])("validate(%j, %j) passes: %j", (name, value, expected) => {
    expect(project.module.validate(name, value).length === 0).toBe(expected);
  });

  test("a browser bundle runs without Node's globals", async () => {
    const entryPoints = [join(project.directory, "generated/typescript/index.ts")];
    const bundle = await build({ entryPoints, bundle: true, platform: "browser", globalName: "p", write: false });
    const context = createContext({}, { codeGeneration: { strings: validators === "lazy" } });
    runInContext(bundle.outputFiles[0].text, context);
    expect(runInContext('p.decodeServerNotification({ method: "item" }).errors[0].path', context)).toBe("/params");
  });
});

describe("routing and tags", () => {
  const { module } = projects.lazy;

  test.each([
    ["item", { threadId: "t" }, { kind: "thread", id: "t" }],
    ["oldItem", { threadId: "t" }, { kind: "thread", id: "t" }],
    ["item", {}, { kind: "invalid" }],
    ["item", { threadId: "" }, { kind: "invalid" }],
    ["warning", {}, { kind: "global" }],
    ["warning", { threadId: null }, { kind: "global" }],
    ["warning", { threadId: 7 }, { kind: "invalid" }],
    ["warning", "t", { kind: "invalid" }],
    ["started", { thread: { id: "t" } }, { kind: "thread", id: "t" }],
    ["progress", { job: 0 }, { kind: "job", id: 0 }],
    ["login", { threadId: "t" }, { kind: "global" }],
    ["later", { threadId: "t" }, { kind: "invalid" }],
  ])("%s with %j is routed to %j", (method, params, expected) =>
    expect(module.routeOf({ method, params })).toEqual(expected),
  );

  test.each([
    [{ method: "warning", params: {} }, "notice", true],
    [{ method: "warning", params: {} }, "quiet", false],
    [{ type: "called", method: "warning" }, "quiet", true],
    [{ type: "called", method: "warning" }, "notice", false],
  ])("%j has the tag %s: %j", (message, tag, expected) => expect(module.hasTag(message, tag)).toBe(expected));
});
