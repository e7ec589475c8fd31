import { expect, test } from "vitest";
import { compileDocument, compileFile } from "../../src/compiler/compile.js";
import { SourceDocument } from "../../src/source/document.js";
import { expectFindings, getFindings } from "../support/definition.js";

const cases = {
  "keys and values of the outline": `
    generate:
      target: [docs]
    # ^^^^^^ unknown-key
      validators: eager
      #           ^^^^^ invalid-value
      targets: [docs, docs]
      #               ^^^^ invalid-value
    wire:
      optIn: { request: initialize }
    # ^^^^^ missing-key
  `,
  schemas: `
    types:
      A: Sesion[] | null
      #  ^^^^^^ unknown-type
      B: Map<string>
      #  ^^^^^^^^^^^ invalid-expression
      C: { id: string }
      #    ^^ unknown-key
      D: { type: string, nullable: true, minLength: -1 }
      #                  ^^^^^^^^ unsupported-keyword
      #                                             ^^ invalid-value
      E: { $ref: "#/$defs/A" }
      #           ^^^^^^^^^ invalid-value
      F: { pattern: (a }
      #             ^^ invalid-value
      G: { fields: { a: string, a?: string } }
      #                         ^^ name-clash
      H: { type: string, open: true }
      #                  ^^^^ invalid-value
      I: [a, b]
    # ^ invalid-value
      J: { fields: { id:string, text: , nothing: null } }
      #              ^^^^^^^^^ invalid-value
      #                         ^^^^ invalid-value
      K: { enun: [a], open: true }
      #    ^^^^ unknown-key
  `,
  unions: `
    types:
      A: { variants: { a: {} } }
    # ^ missing-key
      B: { tag: kind }
    # ^ missing-key
      C:
        tag: kind
        variants:
          a: string
          #  ^^^^^^ invalid-value
          b: { kind: integer, id: string }
          #    ^^^^ name-clash
          narrowed: { kind: string, id: string }
  `,
  cycles: `
    types:
      Alias: Other
    # ^^^^^ type-cycle
      Other: Alias | string
      User: { fields: { node: Node } }
      Node: { fields: { next: Link } }
    # ^^^^ type-cycle
      Link: { type: array, items: Node, minItems: 1 }
      Sum: { tag: op, variants: { add: { left: Sum }, neg: { of: Sum } } }
    # ^^^ type-cycle
  `,
  "recursion that can end": `
    types:
      List: { fields: { next: List | null } }
      Chain: { fields: { next?: Chain } }
      Tree: { fields: { children: "Tree[]" } }
      Sum: { tag: op, variants: { neg: { of: Wrapped }, zero: {} } }
      Wrapped: { fields: { sum: Sum } }
  `,
  "an event's answers": `
    events:
      silent: {}
    # ^^^^^^ persistence-missing
    # ^^^^^^ projection-missing
      later: { persistence: todo, projection: todo }
      #                     ^^^^ todo
      #                                       ^^^^ todo
      decided: { persistence: manual, projection: none }
      bare: { payload: string, persistence: durable, projection: none }
      #                ^^^^^^ invalid-value
  `,
  scopes: `
    scopes: { thread: params.threadId }
    types:
      Some: { tag: kind, variants: { a: { threadId: string }, b: {} } }
    serverNotifications:
      unscoped: {}
    # ^^^^^^^^ scope-missing
      keyless: { params: { thread_id: string }, scope: thread }
      #                                                ^^^^^^ scope-key-missing
      partly: { params: Some, scope: thread }
      #                              ^^^^^^ scope-key-missing
      boxed: { params: { threadId: object }, scope: thread }
      #                                             ^^^^^^ scope-key-missing
      elsewhere: { scope: { thread: params.id } }
      #                             ^^^^^^^^^ scope-key-missing
      misspelt: { scope: thraed }
      #                  ^^^^^^ unknown-scope
      later: { scope: todo }
      #               ^^^^ todo
      optional: { params: { threadId?: string | null }, scope: thread }
      nested: { params: { id: integer }, scope: { thread: params.id } }
      everyone: { scope: global }
    clientNotifications:
      needsNone: {}
  `,
  waits: `
    serverRequests:
      forever: {}
    # ^^^^^^^ wait-missing
      wrong: { result: { ok: boolean }, wait: { timeoutMs: 5, otherwise: { ok: no } } }
      #                                                                        ^^ wait-invalid
      right: { result: { ok: boolean }, wait: { timeoutMs: 5, otherwise: { ok: false } } }
      stored: { wait: suspend }
      misspelt: { wait: blok }
      #                 ^^^^ invalid-value
  `,
  "the targets of projections": `
    serverNotifications: { warning: {} }
    clientNotifications: { cancel: {} }
    events:
      a: { persistence: durable, projection: warnin }
      #                                      ^^^^^^ unknown-message
      b: { persistence: durable, projection: { to: cancel } }
      #                                            ^^^^^^ unknown-message
      c: { persistence: durable, projection: { to: [warning, error], manual: true } }
      #                                                      ^^^^^ unknown-message
  `,
  withdrawals: `
    clientNotifications:
      cancel: { params: { id: integer } }
    clientRequests:
      a: { withdrawnBy: { message: cancel, id: params.id } }
      b: { withdrawnBy: { message: cancl, id: params.id } }
      #                            ^^^^^ unknown-message
      c: { withdrawnBy: { message: cancel, id: id } }
      #                                        ^^ unknown-field
  `,
  "an opt-in request": `
    wire: { optIn: { request: hello, path: params.all } }
    #                         ^^^^^ unknown-message
  `,
  "an opt-in path": `
    wire: { optIn: { request: hello, path: params.al } }
    #                                      ^^^^^^^^^ unknown-field
    clientRequests: { hello: { params: { all?: boolean } } }
  `,
  "names used twice": `
    wire: { envelope: { id: string } }
    #                   ^^ name-clash
    scopes: { global: params.id }
    #         ^^^^^^ name-clash
    events:
      ping: { payload: { type: string }, persistence: durable, projection: none }
      #                  ^^^^ name-clash
    serverNotifications:
      ping: { scope: global }
    clientNotifications:
      ping: { aliases: [pong] }
      #                 ^^^^ name-clash
      pong: { params: {}, params?: {} }
      #                   ^^^^^^^ name-clash
    clientRequests:
      ping: {}
    # ^^^^ name-clash
  `,
  "examples, tags and catalogs": `
    tags: { notice: Shown aside. }
    catalogs: { v1: {} }
    clientNotifications:
      a: { params: { n: integer }, examples: [{ n: 1 }, { n: x }] }
      #                                                      ^ example-invalid
      b: { tags: [notice, constructor], catalog: v2 }
      #                   ^^^^^^^^^^^ unknown-tag
      #                                          ^^ unknown-catalog
      c: { catalog: v1 }
  `,
  "a misspelt or invalid key is not also missing": `
    events:
      a: { persistance: durable, projection: none }
      #    ^^^^^^^^^^^ unknown-key
      b: { persistence: stored, projection: { too: x } }
      #                 ^^^^^^ invalid-value
      #                                       ^^^ unknown-key
      c: 5
      #  ^ invalid-value
  `,
  "nothing is concluded from a schema that could not be read": `
    scopes: { thread: params.threadId }
    types:
      Params: { feilds: { threadId: string } }
      #         ^^^^^^ unknown-key
      Union: { tag: type, variants: [a] }
      #                   ^^^^^^^^ invalid-value
    events:
      a: { payload: { threadId: strin }, projection: c }
      #                         ^^^^^ unknown-type
    # ^ persistence-missing
    serverNotifications:
      a: { params: Params, scope: thread }
      b: { params: Nope, scope: thread }
      #            ^^^^ unknown-type
      c: { params: { threadId: string }, scope: thread }
      d: { scope: thread }
      #           ^^^^^^ scope-key-missing
  `,
  "a misspelt section does not make its names unknown": `
    typse: { A: string }
    #^^^^ unknown-key
    clientNotifications: { a: { params: A } }
  `,
};

test.each(Object.entries(cases))("%s", (_title, yaml) => {
  for (const found of expectFindings(yaml)) expect(found.fix, found.message).toBeTruthy();
});

test.each([
  ["types: { Session: string, A: Sesion }", "Session"],
  ["types: { A: int }", "integer"],
  ["types: { A: { minlength: 1 } }", "minLength"],
  ["events: { a: { persistence: durabel, projection: none } }", "durable"],
  [
    "scopes: { t: params.threadId }\nserverNotifications: { a: { params: { thread_id: string }, scope: t } }",
    "params.thread_id",
  ],
  [
    "scopes: { t: threadId }\nserverNotifications: { a: { params: { threadId: string }, scope: t } }",
    "params.threadId",
  ],
])("suggests the nearest name in %s", (yaml, nearest) => expect(getFindings(yaml)).toMatchObject([{ nearest }]));

const compileText = (text) => compileDocument(new SourceDocument("protocol.yaml", text));

test.each([
  ["", ["missing-key", "missing-key"]],
  ["- a", ["invalid-value"]],
  ["format: 2\nname: a", ["invalid-value"]],
])("%j is not a definition", (text, codes) => {
  expect(compileText(text)).toMatchObject({ findings: codes.map((code) => ({ code, severity: "error", line: 1 })) });
});

test("a format in quotes gets the fix to remove them", () => {
  expect(compileText('format: "1"\nname: a').findings).toMatchObject([{ fix: "Remove the quotes." }]);
});

test("a warning still gives a program", () => {
  const { program, findings } = compileText(
    "format: 1\nname: a\nevents: { a: { persistence: todo, projection: none } }",
  );
  expect(findings).toMatchObject([{ code: "todo", severity: "warning" }]);
  expect(program.name).toBe("a");
});

test("a chain of references too long to follow is rejected", () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => `  T${index}: T${index + 1}`);
  expect(
    compileText(["format: 1", "name: a", "types:", ...chain, "  T20000: string"].join("\n")).findings,
  ).toMatchObject([{ code: "limit" }]);
});

test("a definition with errors, read through a host, gives a program with its valid parts", () => {
  const files = { "memory.yaml": "format: 1\nname: a\ntypes: { Valid: string, Invalid: Missing }" };
  const { program, findings } = compileFile("memory.yaml", { readText: (file) => files[file] });
  expect(findings).toMatchObject([{ code: "unknown-type", file: "memory.yaml", line: 3 }]);
  expect(program.graph.getDeclaration("Valid").target.kind).toBe("string");
});
