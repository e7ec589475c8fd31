/** Consumer code for a union of `warning`, `started` and `done`. Each form builds, and can break in one place at most. */

export const prelude = `
import { match, P } from "ts-pattern";
import type { ServerNotification as Msg } from "../generated/typescript/index.js";
import { assertNever, log, type Handlers, type Method } from "./support.js";
`;

export const support = `
import type { ServerNotification } from "../generated/typescript/index.js";
export type Method = ServerNotification["method"];
export type Handlers<M extends { method: string }> = { [K in M["method"]]: (m: Extract<M, { method: K }>) => void };
export function assertNever(value: never): never { throw new Error(String(value)); }
export function log(..._: unknown[]): void {}
`;

const breaks = `case "warning": log(); break; case "started": case "done": break;`;
const returns = `case "warning": return 1; case "started": case "done": return 2;`;
const chain = `if (m.method === "warning") return 1; else if (m.method === "started" || "done" === m.method) return 2;`;
const table = `{ warning: 1, started: 2, "done": 3 }`;
const handlers = `{ warning: (m) => log(m), started() {}, done: log }`;
const arms = `.with({ method: "warning" }, () => 1).with({ method: P.union("started", "done") }, () => 2)`;
const f = (body: string, type = "") => `export function f(m: Msg)${type && `: ${type}`} { ${body} }`;

export const controlFlow = {
  switchWithDefault: f(`switch (m.method) { ${breaks} default: log(m); }`),
  switchWithoutDefault: f(`switch (m.method) { ${breaks} }`),
  switchAssertNever: f(`switch (m.method) { ${breaks} default: assertNever(m); }`),
  switchNeverVariable: f(`switch (m.method) { ${breaks} default: { const rest: never = m; log(rest); } }`),
  switchSatisfiesNever: f(`switch (m.method) { ${breaks} default: m satisfies never; }`),
  switchCastToNever: f(`switch (m.method) { ${breaks} default: assertNever(m as never); }`),
  switchThrows: f(`switch (m.method) { ${returns} default: throw new Error("unknown"); }`, "number"),
  switchThenNever: f(`switch (m.method) { ${returns} } return assertNever(m);`),
  switchThenReturn: f(`switch (m.method) { ${returns} } return 0;`, "number"),
  switchNeverConstructor: `class Unreachable extends Error { constructor(value: never) { super(value); } }
    ${f(`switch (m.method) { ${breaks} default: throw new Unreachable(m); }`)}`,
  switchOnTrue:
    f(`switch (true) { case m.method === "warning": case m.method === "started": case m.method === "done": break;
    default: assertNever(m); }`),
  returnType: f(`switch (m.method) { ${returns} }`, "number"),
  returnTypeAllowsUndefined: f(`switch (m.method) { ${returns} }`, "number | undefined"),
  returnTypeUnknown: f(`switch (m.method) { ${returns} }`, "unknown"),
  returnTypeInferred: f(`switch (m.method) { ${returns} }`),
  returnTypeAsync: `export async function f(m: Msg): Promise<number> { switch (m.method) { ${returns} } }`,
  returnTypeAsyncVoid: `export async function f(m: Msg): Promise<void> { switch (m.method) { ${breaks} } }`,
  returnTypeFromContext: `export const f: (m: Msg) => number = (m) => { switch (m.method) { ${returns} } };`,
  returnTypeOfGetter: `export class C { constructor(readonly m: Msg) {} get n(): number { switch (this.m.method) { ${returns} } } }`,
  definiteAssignment: f(
    `let n: number; switch (m.method) { case "warning": n = 1; break; case "started": case "done": n = 2; } log(n + 1);`,
  ),
  destructuredTag: f(`const { method } = m; switch (method) { ${breaks} default: assertNever(method); }`),
  destructuredParameter: `export function f({ method: kind }: Msg): number { switch (kind) { ${returns} } }`,
  aliasedTag: f(`const kind = m.method; switch (kind) { ${breaks} }`),
  tagParameter: `export function f(kind: Method): number { switch (kind) { ${returns} } }`,
  elementAccess: f(`switch (m["method"]) { ${returns} }`, "number"),
  ifChain: f(`${chain} return 0;`),
  ifChainElseNever: f(`${chain} else return assertNever(m);`),
  earlyReturnsThenNever: f(`if (m.method === "warning") return 1; if (m.method === "started") return 2;
    if (m.method === "done") return 3; return assertNever(m);`),
  ternaryNever: f(
    `return m.method === "warning" ? 1 : m.method === "started" ? 2 : m.method === "done" ? 3 : assertNever(m);`,
  ),
  notEqual: f(`if (m.method !== "warning") return; log(m.params);`),
  typeGuard: `export const isWarning = (m: Msg): m is Extract<Msg, { method: "warning" }> => m.method === "warning";`,
};

export const data = {
  record: `export const t: Record<Msg["method"], number> = ${table};`,
  recordOfAlias: `export const t: Readonly<Record<Method, number>> = ${table};`,
  recordFrozen: `export const t: Record<Method, number> = Object.freeze(${table});`,
  recordWithExtraKey: `export const t: Record<Method | "other", number> = { ...${table}, other: 4 };`,
  recordExcluding: `export const t: Record<Exclude<Method, "done">, number> = { warning: 1, started: 2 };`,
  recordOmitting: `export const t: Omit<Record<Method, number>, "done"> = { warning: 1, started: 2 };`,
  recordExtracting: `export const t: Record<Extract<Method, "warning" | "done">, number> = { warning: 1, done: 2 };`,
  recordPicking: `export const t: Pick<Record<Method, number>, "warning" | "done"> = { warning: 1, done: 2 };`,
  recordOfLiterals: `export const t: Record<"warning" | "started" | "done", number> = ${table};`,
  recordAsserted: `export const t = { warning: 1, done: 2 } as Record<Method, number>;`,
  recordReturned: `export function f(): Record<Method, number> { return ${table}; }`,
  recordInField: `export class C { readonly t: Record<Method, number> = ${table}; }`,
  recordInOptions: `interface Options { weights?: Record<Method, number> } export const o: Options = { weights: ${table} };`,
  recordOfVariable: `const plain = ${table}; export const t: Record<Method, number> = plain;`,
  satisfies: `export const t = ${table} as const satisfies Record<Method, number>;`,
  mapped: `export const t: { [K in Msg["method"]]: number } = ${table};`,
  mappedOverMembers: `export const t: { [M in Msg as M["method"]]: (m: M) => void } = ${handlers};`,
  mappedGeneric: `export const t: Handlers<Msg> = ${handlers};`,
  mappedOptional: `export const t: { [K in Method]?: number } = ${table};`,
  partial: `export const t: Partial<Handlers<Msg>> = { warning: log, done: log };`,
  requiredPartial: `export const t: Required<Partial<Record<Method, number>>> = ${table};`,
  argument: `declare function listen(h: Handlers<Msg>): void; listen(${handlers});`,
  argumentGeneric: `declare function visit<R>(m: Msg, h: Record<Method, () => R>): R;
    ${f(`return visit(m, { warning: () => 1, started: () => 2, done: () => 3 });`)}`,
  argumentConstrained: `declare function define<T extends Record<Method, number>>(t: T): T; define(${table});`,
  argumentPartial: `declare function listen(h: Partial<Handlers<Msg>>): void; listen({ warning: log, done: log });`,
  implemented: `export class C implements Handlers<Msg> { warning() {} started() {} done = log; other() {} }`,
  extendedInterface: `interface T extends Record<Method, number> { other?: number } export const t: T = ${table};`,
  indexedPlain: `const t = ${table}; ${f(`return t[m.method];`)}`,
  indexedInline: f(`return ${table}[m.method];`),
  indexedThroughCast: `const t = ${table}; ${f(`return t[m.method as keyof typeof t];`)}`,
  indexedByString: `const t: Record<string, number> = ${table}; ${f(`return t[m.method] ?? 0;`)}`,
  indexedRecord: `const t: Record<Method, number> = ${table}; ${f(`return t[m.method];`)}`,
  indexedAfterIn: `const t = { warning: 1, done: 2 }; ${f(`return m.method in t;`)}`,
  recordOrAnyString: `export const t: Record<Method | string, number> = ${table};`,
  recordAssigned: `export let t: Record<Method, number> | undefined; t = ${table};`,
  recordFromCallback: `declare function memo<T>(make: () => T): T; memo<Record<Method, number>>(() => (${table}));`,
  recordTypeArgument: `declare function keep<T>(t: T): T; keep<Handlers<Msg>>(${handlers});`,
  recordInList: `export const t: Record<Method, number>[] = [${table}];`,
  recordNested: `export const t: Record<string, Record<Method, number>> = { en: ${table} };`,
  recordInConstructor: `declare class R<M extends { method: string }> { constructor(h: Handlers<M>) } new R<Msg>(${handlers});`,
  recordSatisfiesPartial: `const t = ${table} satisfies Partial<Record<Method, number>>; ${f(`return t[m.method];`)}`,
  indexedAfterReturn: `const t = { warning: 1, done: 2 }; ${f(`if (m.method === "started") return 0; return t[m.method];`)}`,
  includesSatisfying: `const l = ["warning", "started", "done"] as const satisfies Method[]; ${f(`return l.includes(m.method);`)}`,
  includesWidened: `const l = ["warning", "done"] as const; ${f(`return (l as readonly string[]).includes(m.method);`)}`,
  map: `const t = new Map<Method, number>([["warning", 1], ["done", 2]]); ${f(`return t.get(m.method);`)}`,
  set: `const s = new Set(["warning", "done"]); ${f(`return s.has(m.method);`)}`,
  setOfLiterals: `const s = new Set(["warning", "started", "done"] as const); ${f(`return s.has(m.method);`)}`,
  includes: f(`return ["warning", "done"].includes(m.method);`),
  includesOfTags: `const l: Method[] = ["warning", "done"]; ${f(`return l.includes(m.method);`)}`,
  includesOfLiterals: `const l = ["warning", "started", "done"] as const; ${f(`return l.includes(m.method);`)}`,
  some: f(`return ["warning", "done"].some((name) => name === m.method);`),
  patternExhaustive: f(`return match(m)${arms}.exhaustive();`),
  patternOnTag: f(`return match(m.method).with("warning", "started", () => 1).with("done", () => 2).exhaustive();`),
  patternNested: f(
    `return match({ m }).with({ m: { method: P.union("warning", "started", "done") } }, () => 1).exhaustive();`,
  ),
  patternReturnType: f(`return match(m).returnType<number>()${arms}.exhaustive();`),
  patternWildcard: f(`return match(m)${arms}.with(P._, () => 0).exhaustive();`),
  patternAnyTag: f(
    `return match(m).with({ method: "done" }, () => 1).with({ method: P.string }, () => 0).exhaustive();`,
  ),
  patternNot: f(
    `return match(m).with({ method: "done" }, () => 1).with({ method: P.not("done") }, () => 0).exhaustive();`,
  ),
  patternOtherwise: f(`return match(m)${arms}.otherwise(() => 0);`),
  patternRun: f(`return match(m)${arms}.run();`),
  subscriptions: `declare const client: { on<K extends Method>(method: K, listener: () => void): void };
    client.on("warning", log); client.on("done", log);`,
  emit: `export const m: Msg = { jsonrpc: "2.0", method: "done", params: { threadId: "t" } };`,
};
