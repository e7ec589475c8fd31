import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { scanTypescript } from "../../src/impact/scanners/typescript/index.js";
import { createTempDirectory } from "../support/cli.js";

const union = `
export interface A { type: "a"; text: string }
export interface B { type: "b"; count: number }
export type Update = A | B | { type: "c"; status: "a" | "b" };
`;
const prelude = `import type { A, B, Update } from "./union.js";
declare function assertNever(value: never): never;
declare function log(value?: unknown): void;
`;
const createTsconfig = (compilerOptions = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { strict: true, module: "preserve", ...compilerOptions }, ...rest });

async function scanFiles(files, { query = { name: "Update" }, pending = {} } = {}) {
  const dir = createTempDirectory({ "tsconfig.json": createTsconfig(), ...files });
  const result = await scanTypescript({
    files: Object.keys(files)
      .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && !file.includes("node_modules"))
      .map((file) => join(dir, file)),
    unions: [query],
    pending: new Map(Object.entries(pending).map(([file, text]) => [join(dir, file), text])),
  });
  const sites = result.sites.filter(({ role }) => role !== "emit");
  const summary = (file) =>
    sites
      .filter((site) => !file || site.file === join(dir, file))
      .map(({ role, named }) => `${role} ${named.toSorted().join("")}`)
      .join(", ");
  return { ...result, sites, dir, summary };
}

/** Each row is a file of one project, so that a table costs one program. */
function testRows(rows, { files = { "union.ts": union }, header = prelude, ...options } = {}) {
  let scanned;
  const sources = Object.fromEntries(rows.map(([code], index) => [`${index}.ts`, header + code]));
  test.each(rows.map((row, index) => [...row, index]))("%s", async (_, expected, index) => {
    scanned ??= scanFiles({ ...files, ...sources }, options);
    const { summary, findings } = await scanned;
    expect(findings).toEqual([]);
    expect(summary(`${index}.ts`)).toBe(expected);
  });
}

const createFunction = (body, result = "", parameter = "u: Update") => `function f(${parameter})${result} { ${body} }`;
const returns = `case "a": return 1; case "b": case "c": return 2;`;
const assigns = `switch (u.type) { case "a": n = 1; break; case "b": case "c": n = 2; }`;
const createSwitchOnA = (subject) => `switch (${subject}) { case "a": log(); }`;

describe("switches", () =>
  testRows([
    [createFunction(createSwitchOnA("u.type")), "dispatch a"],
    [createFunction(`switch (u.type) { ${returns} default: throw new Error(); }`), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} default: return assertNever(u); }`), "exhaustive abc"],
    [createFunction(`switch (u.type) { case "a": return; default: assertNever(u); }`), "exhaustive a"],
    [createFunction(`switch (u.type) { ${returns} default: assertNever(u as never); }`), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} default: u satisfies never; }`), "exhaustive abc"],
    [createFunction(`switch (u.type) { ${returns} default: { const rest: never = u; } }`), "exhaustive abc"],
    [createFunction(`switch (u.type) { ${returns} default: log(u); }`), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} default:\n// @ts-ignore\nassertNever(u); }`), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} } assertNever(u);`), "exhaustive abc"],
    [
      `declare function end<T extends never>(v: T): T; ${createFunction(`switch (u.type) { ${returns} } end(u);`)}`,
      "exhaustive abc",
    ],
    [
      `declare function id<T>(v: T): T; ${createFunction(`switch (u.type) { ${returns} default: id(u); }`)}`,
      "dispatch abc",
    ],
    [createFunction(`switch (u.type) { ${returns} }`, ": number"), "exhaustive abc"],
    [createFunction(`switch (u.type) { case "a": return 1; }`, ": number"), "exhaustive a"],
    [`async ${createFunction(`switch (u.type) { ${returns} }`, ": Promise<number>")}`, "exhaustive abc"],
    [createFunction(`switch (u.type) { ${returns} }`, ": number | undefined"), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} }`), "dispatch abc"],
    [createFunction(`switch (u.type) { ${returns} } return 0;`, ": number"), "dispatch abc"],
    [`const f: (u: Update) => number = (u) => { switch (u.type) { ${returns} } };`, "exhaustive abc"],
    [createFunction(`u.map((v) => { switch (v.type) { ${returns} } });`, "", "u: Update[]"), "dispatch abc"],
    [createFunction(`let n: number; ${assigns} log(n);`), "exhaustive abc"],
    [createFunction(`let n = 0; ${assigns} log(n);`), "dispatch abc"],
    [createFunction(`let n: number | undefined; ${assigns} log(n);`), "dispatch abc"],
    [createFunction(createSwitchOnA("u.type as string")), "dispatch a"],
    [createFunction(`switch ((u as any).type) { ${returns} }`, ": number"), "dispatch abc"],
    [createFunction(`switch (true) { case u.type === "a": return; case u.type === "b": return; }`), "dispatch ab"],
    [createFunction(`switch (true) { case u.type === "a": return; default: assertNever(u); }`), "exhaustive a"],
  ]));

describe("noImplicitReturns", () =>
  testRows(
    [
      [createFunction(`switch (u.type) { ${returns} }`), "exhaustive abc"],
      [createFunction(`switch (u.type) { case "a": return; }`, ": void"), "dispatch a"],
    ],
    { files: { "union.ts": union, "tsconfig.json": createTsconfig({ noImplicitReturns: true }) } },
  ));

describe("conditions", () =>
  testRows([
    [createFunction(`if (u.type === "a") log(); else log();`), "test a"],
    [createFunction(`return "a" !== u.type && u["type"] != "b";`), "test ab"],
    [createFunction(`if (u.type === "a") log(); else if (u.type === "b") log();`), "dispatch ab"],
    [createFunction(`if (u.type === "a") return; log(); if (u.type === "b") return;`), "dispatch ab"],
    [
      createFunction(`if (u.type === "a") log(); else if (u.type === "b") log(); else assertNever(u);`),
      "exhaustive ab",
    ],
    [createFunction(`if (u.type === "a") return; if (u.type === "b") return; assertNever(u);`), "exhaustive ab"],
    [createFunction(`return u.type === "a" ? 1 : u.type === "b" ? 2 : 3;`), "dispatch ab"],
    [createFunction(`return u.type === "a" ? 1 : u.type === "b" ? 2 : assertNever(u);`), "exhaustive ab"],
    [
      createFunction(`if (u.type === "a") return; switch (u.type) { case "b": return; default: assertNever(u); }`),
      "test a, exhaustive ab",
    ],
    [
      `const isA = (u: Update): u is A => u.type === "a"; ${createFunction(`if (isA(u)) log(); else if (u.type === "b") log();`)}`,
      "test a, dispatch ab",
    ],
    [createFunction(`const isA = u.type === "a"; if (isA) log();`), "test a"],
    [createFunction(`const { type: kind } = u; ${createSwitchOnA("kind")}`), "dispatch a"],
    [createFunction(`const kind = u.type; switch (kind) { ${returns} default: assertNever(u); }`), "exhaustive abc"],
    [createFunction(createSwitchOnA("type"), "", "{ type }: Update"), "dispatch a"],
    [`const NAME = "a"; ${createFunction(`return u?.type === NAME;`, "", "u?: Update")}`, "test a"],
  ]));

describe("narrowed values", () =>
  testRows([
    [createFunction(`if (u.type === "a" || u.type === "b") { ${createSwitchOnA("u.type")} }`), "test ab, test a"],
    [createFunction(`if (u.type !== "a" && u.type !== "b") return; ${createSwitchOnA("u.type")}`), "test ab, test a"],
    [createFunction(`switch (u.type) { case "a": case "b": ${createSwitchOnA("u.type")} }`), "dispatch ab, test a"],
    [createFunction(`if (u.type === "b") return; const v = u; ${createSwitchOnA("v.type")}`), "test b, dispatch ab"],
    [createFunction(createSwitchOnA("u.type"), "", `u: Extract<Update, { type: "a" | "b" }>`), "test a"],
    [createFunction(createSwitchOnA("u.type"), "", `u: Exclude<Update, B>`), "dispatch ab"],
  ]));

describe("identity", () =>
  testRows([
    [`type Mine = Update; ${createFunction(createSwitchOnA("u.type"), "", "u: Readonly<Mine>")}`, "dispatch a"],
    [createFunction(createSwitchOnA("u.type"), "", "u: { id: string } & Update"), "dispatch a"],
    [createFunction(createSwitchOnA("u.type"), "", `u: Update | { type: "z" }`), "dispatch a"],
    [`function f<T extends Update>(u: T) { ${createSwitchOnA("u.type")} }`, "dispatch a"],
    [createFunction(createSwitchOnA("kind"), "", `kind: Update["type"]`), "dispatch a"],
    [
      createFunction(`for (const { update } of u) ${createSwitchOnA("update.type")}`, "", "u: { update: Update }[]"),
      "dispatch a",
    ],
    [createFunction(createSwitchOnA("u.detail.type"), "", "u: CustomEvent<Update>"), "dispatch a"],
    [createFunction(createSwitchOnA("kind"), "", `kind: "a" | "b" | "c"`), ""],
    [createFunction(createSwitchOnA("u.type"), "", `u: { type: "a" } | { type: "b" } | { type: "c" }`), ""],
    [createFunction(createSwitchOnA("u.type"), "", `u: { type: "a" | "b" | "c" }`), ""],
    [createFunction(createSwitchOnA("u.type"), "", `u: { type: string }`), ""],
    [createFunction(createSwitchOnA("u.type"), "", `u: any`), ""],
    [createFunction(createSwitchOnA("u.type"), "", `u: A | { type: "z" }`), ""],
    [createFunction(`return u.type === "c" && u.status === "a";`), "test c"],
  ]));

describe("a union of strings", () =>
  testRows(
    [
      [createFunction(createSwitchOnA("u")), "dispatch a"],
      [createFunction(createSwitchOnA("u.kind"), "", "u: { kind?: Update }"), "dispatch a"],
      [createFunction(`u.forEach((v) => { ${createSwitchOnA("v")} });`, "", "u: Update[]"), "dispatch a"],
      [`type Other = "a" | "b"; ${createFunction(createSwitchOnA("u"), "", "u: Other")}`, ""],
    ],
    { files: { "union.ts": `export type Update = "a" | "b";` }, header: `import type { Update } from "./union.js";` },
  ));

describe("an enum", () =>
  testRows([[createFunction(`switch (u) { case Update.A: return 1; }`, ": number"), "exhaustive a"]], {
    files: { "union.ts": `export enum Update { A = "a", B = "b" }` },
    header: `import { Update } from "./union.js";`,
  }));

describe("a union inferred from schemas", () =>
  testRows(
    [
      [createFunction(createSwitchOnA("u.type")), "dispatch a"],
      [createFunction(createSwitchOnA("parse().type")), "dispatch a"],
    ],
    {
      files: {
        "union.ts": `interface Schema<T> { output: T }
        declare function literal<T extends string>(value: T): Schema<T>;
        declare function object<T extends Record<string, Schema<unknown>>>(shape: T): Schema<{ [K in keyof T]: T[K]["output"] }>;
        const schemas = [object({ type: literal("a") }), object({ type: literal("b") })] as const;
        export const parse = () => schemas[Number()]!.output;
        export type Update = (typeof schemas)[number]["output"];`,
      },
      header: `import { parse, type Update } from "./union.js";`,
    },
  ));

describe("a package that is not installed", () =>
  testRows(
    [
      [createFunction(`switch (u.type) { case "a": case "b": }`, "", "u: sdk.Update"), "dispatch ab"],
      [
        `import type { Update as U } from "./barrel.js"; ${createFunction(`switch (u.type) { ${returns} }`, ": number", "u: U")}`,
        "exhaustive abc",
      ],
      [createFunction(`const { body } = u; ${createSwitchOnA("body.type")}`, "", "u: sdk.Notification"), "dispatch a"],
      [createFunction(`return u.content.type === "text" || u.status === "a";`, "", "u: sdk.Update"), ""],
      [createFunction(`return u.type === "text";`, "", "u: sdk.Content"), ""],
      [createFunction(createSwitchOnA("u.type"), "", "u: any"), ""],
    ],
    {
      files: { "barrel.ts": `export type { Update } from "absent-sdk";` },
      header: `import * as sdk from "absent-sdk";`,
    },
  ));

describe("a union made with a package that is not installed", () =>
  testRows(
    [
      [createFunction(`switch (u.type) { ${returns} default: u satisfies never; }`), "exhaustive abc"],
      [
        `import type { Request } from "absent-server"; ${createFunction(createSwitchOnA("u.type"), "", "u: Request")}`,
        "",
      ],
    ],
    {
      files: {
        "union.ts": `import { z } from "absent-zod"; const schema = z.union([]); export type Update = z.infer<typeof schema>;`,
      },
      header: `import type { Update } from "./union.js";`,
    },
  ));

const consumer = (from) => `import type { Update } from "${from}";\n${createFunction(createSwitchOnA("u.type"))}`;

test("two unions with the same name are distinguished, and a renamed export is found", async () => {
  const { sites, unions, dir } = await scanFiles({
    "one.ts": union,
    "two.ts": `${union.replace("export type Update", "type Inner")} export type { Inner as Update };`,
    "again.ts": `import type * as one from "./one.js"; export type Update = one.Update;`,
    "x.ts": consumer("./again.js"),
    "y.ts": consumer("./two.js"),
  });
  expect(unions).toHaveLength(2);
  expect(unions[0].members[0]).toEqual({ name: "a", payload: ["text"] });
  expect(sites.map((site) => `${relative(dir, site.file)} ${relative(dir, site.union.origin)}`)).toEqual([
    "x.ts one.ts",
    "y.ts two.ts",
  ]);
});

test("paths and unbuilt references are resolved", async () => {
  const { summary, unions } = await scanFiles({
    "tsconfig.json": JSON.stringify({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
    "tsconfig.app.json": createTsconfig(
      { paths: { "@core": ["./core/dist/union.d.ts"] } },
      { include: ["app"], references: [{ path: "./core" }] },
    ),
    "core/tsconfig.json": createTsconfig({ composite: true, outDir: "dist" }),
    "core/union.ts": union,
    "app/x.ts": consumer("@core"),
  });
  expect([summary(), unions.map(({ members }) => members.length)]).toEqual(["dispatch a", [3]]);
});

test("pending files replace those on disk", async () => {
  const { unions, summary } = await scanFiles(
    { "x.ts": consumer("./generated/union.js") },
    { pending: { "generated/union.ts": union } },
  );
  expect([summary(), unions[0].members.length]).toEqual(["dispatch a", 3]);
});

test("a syntax error is reported and the scan continues", async () => {
  const { findings, summary } = await scanFiles({
    "union.ts": union,
    "bad.ts": "\nconst = ;",
    "x.ts": consumer("./union.js"),
  });
  expect(findings).toMatchObject([{ code: "unreadable-consumer", line: 2 }]);
  expect(summary()).toBe("dispatch a");
});

test("a file too deep for the stack is reported and the scan continues", async () => {
  const deep = `export const text = ${Array(20_000).fill('"x"').join("+")};`;
  const { findings, summary } = await scanFiles({ "union.ts": union, "deep.ts": deep, "x.ts": consumer("./union.js") });
  expect([findings.map(({ code }) => code), summary()]).toEqual([["unreadable-consumer"], "dispatch a"]);
});

test("unchecked JavaScript cannot break the build", async () => {
  const code = `/** @param {import("./union.js").Update} u\n@returns {number} */\nexport function f(u) { switch (u.type) { ${returns} } }`;
  expect((await scanFiles({ "union.ts": union, "x.js": code })).summary()).toBe("dispatch abc");
});

test("a site has its position and function, in any encoding", async () => {
  const code = `\ufeff${prelude}class View {\n  show(u: Update) {\n    switch (u.type) {\n      case "a":\n    }\n  }\n}`;
  const { sites } = await scanFiles({
    "union.ts": union,
    "x.ts": Buffer.from(code.replaceAll("\n", "\r\n"), "utf16le"),
  });
  expect(sites).toMatchObject([
    { line: 6, column: 5, endLine: 8, within: "View.show", form: "switch with no default" },
  ]);
});
