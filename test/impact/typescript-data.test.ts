import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { scanTypescript } from "../../src/impact/scanners/typescript/index.js";
import { createTempDirectory } from "../support/cli.js";

const protocol = `
export type Msg =
  | { method: "warning"; params: { text: string } }
  | { method: "turn/started"; params: { id: string } }
  | { method: "done"; params: {} };
export type Other = { method: "warning"; level: number } | { method: "done"; code: number } | { method: "x" };
`;
const prelude = (from: string, patterns: string) => `import type { Msg, Other } from "${from}";
import { match as when, P } from "${patterns}";
declare const m: Msg, other: Other, text: string, f: () => void, untyped: any; type Tag = Msg["method"];
`;
const all = `{ warning: f, "turn/started": f, done: f }`;

/** Each site as its role, its line within the code, and what it names. */
type Case = [name: string, code: string, want: string[]];

const commonCases: Case[] = [
  ["a full map", `const t: Record<Tag, unknown> = ${all};`, ["exhaustive 1 warning,turn/started,done"]],
  ["a partial map", `const t: Partial<Record<Tag, unknown>> = { done: f }; t[m.method];`, ["dispatch 1 done"]],
  ["a map of look-alikes", `const t: Record<"warning" | "turn/started" | "done", unknown> = ${all};`, []],
  ["a map of another union", `const t: Partial<Record<Other["method"], unknown>> = { done: f };`, []],
  [
    "a table that any string may index",
    `const t: Record<string, unknown> = { done: f };\nt[m.method];`,
    ["dispatch 1 done"],
  ],
  ["a table indexed by another union", `const t: Record<string, unknown> = ${all}; t[other.method];`, []],
  ["a Map", `const t = new Map([["done", f]]);\nt.get(m.method);`, ["dispatch 1 done"]],
  [
    "a list used twice",
    `const l = ["warning", "done"];\nl.includes(m.method);\nl.indexOf(m.method);`,
    ["dispatch 1 warning,done"],
  ],
  ["a list of one", `new Set(["done"]).has(m.method);`, ["test 1 done"]],
  [
    "a list in a field",
    `const a = ["done"];\nclass C { s = new Set([...a, "warning"]);\ng() { this.s.has(m.method); } }`,
    ["dispatch 2 done,warning"],
  ],
  ["a list of look-alikes", `["warning", "done"].includes(text);`, []],
  [
    "an exhaustive pattern",
    `when(m)\n.with({ method: P.union("warning", "done") }, f).exhaustive();`,
    ["exhaustive 1 warning,done"],
  ],
  ["a pattern with a fallback", `when([m, 1]).with([{ method: "done" }, P._], f).otherwise(f);`, ["dispatch 1 done"]],
  [
    "a guarded wildcard",
    `when(m.method).with("done", f).with(P._, () => true, f).exhaustive();`,
    ["exhaustive 1 done"],
  ],
  ["a pattern on another union", `when(other).with({ method: "done" }, f).otherwise(f);`, []],
  [
    "typed subscriptions",
    `declare const a: { on<K extends Tag>(k: K, f: () => void): typeof a };
     function g() { a.on("warning", f)\n.on("done", f); }\nfunction h() { a.on("done", f); }`,
    ["dispatch 2 warning,done", "test 4 done"],
  ],
  ["a declared member", `const made: Msg = { method: "done", params: {} };`, ["emit 1 done"]],
  ["an asserted member", `f.call({ method: "done" } as Msg);`, ["emit 1 done"]],
  ["an argument", `declare function send(m: Msg): void; send({ method: "done", params: {} });`, ["emit 1 done"]],
  [
    "an object of another union",
    `const made: Other = { method: "done", code: 1 }; const plain = { method: "done" };`,
    [],
  ],
  ["a typed call", `declare function notify(k: Tag): void; notify("done");`, ["emit 1 done"]],
];

const withDeclaration: Case[] = [
  [
    "a map passed by name",
    `declare function g(t: Record<Tag, unknown>): void; const t = ${all};\ng(t);`,
    ["exhaustive 2 warning,turn/started,done"],
  ],
  [
    "a map that spreads a full one",
    `declare const base: Record<Tag, unknown>; const t: typeof base = { ...base, done: f };`,
    [],
  ],
  [
    "a map with renamed keys",
    "const t: { [K in Tag as `on${Capitalize<K>}`]?: unknown } = { onDone: f };",
    ["dispatch 1 done"],
  ],
  [
    "a map whose union is inferred",
    `declare function g<M extends { method: string }>(m: M, t: Record<M["method"], unknown>): void; g(m, ${all});`,
    ["exhaustive 1 warning,turn/started,done"],
  ],
  ["a plain table", `const t = ${all};\nt[m.method];`, ["exhaustive 2 warning,turn/started,done"]],
  [
    "a plain table behind a guard",
    `const t = ${all}; declare function known(k: string): k is keyof typeof t;\nif (known(m.method)) t[m.method];`,
    ["dispatch 1 warning,turn/started,done"],
  ],
  [
    "subscriptions to a generic emitter",
    `declare class E<T> { on<K extends keyof T>(k: K, f: () => void): void }
     const e = new E<{ [M in Msg as M["method"]]: M }>(); e.on("warning", f); e.on("done", f);`,
    ["dispatch 2 warning,done"],
  ],
  [
    "untyped subscriptions",
    `untyped.on("turn/started", f);\nuntyped.on("warning", f);`,
    ["dispatch 1 turn/started,warning"],
  ],
  ["an everyday event", `untyped.on("warning", f); untyped.on("exit", f); untyped.emit("warning");`, []],
  ["events of another type", `declare function on(k: "done" | "failed", f: () => void): void; on("done", f);`, []],
  ["an untyped call", `untyped.notify("turn/started", {}); untyped.log("turn/started");`, ["emit 1 turn/started"]],
  [
    "a member that is returned",
    `async function g(): Promise<Msg[]> { return [{ method: "done", params: {} }]; }`,
    ["emit 1 done"],
  ],
];

describe.each([
  ["installed", prelude("./protocol.js", "ts-pattern"), [...commonCases, ...withDeclaration]],
  ["not installed", prelude("@absent/protocol", "npm:ts-pattern"), commonCases],
])("with packages %s", (_, header, cases) => {
  let sites: Awaited<ReturnType<typeof scanTypescript>>["sites"];

  beforeAll(async () => {
    const sources = Object.fromEntries(cases.map(([name, code]) => [`${name}.ts`, header + code]));
    const dir = createTempDirectory({
      ...sources,
      "protocol.ts": protocol,
      "tsconfig.json": `{ "compilerOptions": { "strict": true } }`,
    });
    const files = Object.keys(sources).map((name) => join(dir, name));
    ({ sites } = await scanTypescript({ files, unions: [{ name: "Msg", tag: "method" }], pending: new Map() }));
  });

  test.each(cases)("%s", (name, _code, expected) => {
    const own = sites.filter(({ file }) => basename(file, ".ts") === name);
    expect(own.map(({ role, line, named }) => `${role} ${line - 3} ${named}`)).toEqual(expected);
  });
});
