import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getTypeIdentifier, getTypeModuleName } from "../../src/generators/typescript/names.js";
import { readFiles } from "../support/cli.js";
import { generateProjects } from "../support/generated-projects.js";
import { runTypeChecker } from "../support/project.js";

const createUsageFile = (code) => ({
  "usage.ts": `import type * as p from "./generated/typescript/index.js";\n${code}\n`,
});

/** Emits one line for each value. `@ts-expect-error` fails the build if an invalid value compiles. */
function emitAssignments(valuesByType) {
  const lines = Object.entries(valuesByType).flatMap(([name, { valid, invalid }]) => {
    const emitAssignment = (value) => `void ((): p.Types[${JSON.stringify(name)}] => (${value}));`;
    return [...valid.map(emitAssignment), ...invalid.map((value) => `// @ts-expect-error\n${emitAssignment(value)}`)];
  });
  return lines.join("\n");
}

const assignments = {
  definition: `
    types:
      Presence: { fields: { a: string, b?: string, c: string | null } }
      Empty: { fields: {} }
      Anything: object
      Counts: { type: object, additionalProperties: integer }
      Pair: { type: array, prefixItems: [string, integer], minItems: 2, items: false }
      Headed: { type: array, prefixItems: [string], minItems: 1, items: boolean }
      Mixed: (string | integer)[]
      Tree: { fields: { children: "Tree[]" } }
      Extended: { allOf: [Tree, { fields: { label: string } }] }
      Narrowed: { fields: { id?: string, next?: { allOf: [Narrowed, { required: [id] }] } } }
      Keys: { fields: { hasOwnProperty: string, constructor?: string, $ref: string, a-b: integer, tsType: integer } }
      Level: { enum: [low, 2, null] }
      Status: { enum: [done], open: true }
      Event: { fields: { mine: boolean } }
      Record: { fields: { event: Event } }
      my type: string
  `,
  files: createUsageFile(
    emitAssignments({
      Presence: {
        valid: ['{ a: "", c: null }', '{ a: "", b: "", c: "" }'],
        invalid: ['{ a: "" }', '{ a: "", b: null, c: "" }', '{ a: "", c: "", typo: 1 }'],
      },
      Empty: { valid: ["{}"], invalid: ["1", "{ a: 1 }"] },
      Anything: { valid: ["{ a: [1] }"], invalid: ["1"] },
      Counts: { valid: ["{ a: 1 }"], invalid: ['{ a: "" }'] },
      Pair: { valid: ['["", 1]'], invalid: ['[""]', '["", 1, 1]', '[1, ""]'] },
      Headed: { valid: ['[""]', '["", true, false]'], invalid: ["[]", '["", 1]'] },
      Mixed: { valid: ['["", 1]'], invalid: ['""', "[true]"] },
      Extended: { valid: ['{ label: "", children: [{ children: [] }] }'], invalid: ["{ children: [] }"] },
      Narrowed: { valid: ['{ next: { id: "" } }'], invalid: ["{ next: {} }"] },
      Keys: { valid: ['{ hasOwnProperty: "", $ref: "", "a-b": 1, tsType: 1 }'], invalid: ['{ $ref: "", "a-b": 1 }'] },
      Level: { valid: ['"low"', "2", "null"], invalid: ['"high"'] },
      Status: { valid: ['"done"', '"later"'], invalid: ["1"] },
      Record: { valid: ["{ event: { mine: true } }"], invalid: ['{ event: { id: "" } }'] },
      "my type": { valid: ['""'], invalid: ["1"] },
    }),
  ),
};

const narrowing = {
  definition: `
    wire: { envelope: { sentAt?: integer } }
    types:
      Item: { tag: type, open: true, variants: { text: { text: string }, exit: { code: integer } } }
      Named: { fields: { item: Item } }
    events:
      inline: { payload: { count: integer }, persistence: durable, projection: none }
      named: { payload: Named, persistence: durable, projection: none }
      bare: { persistence: transient, projection: none }
    serverNotifications:
      a: { params: Named }
      b: {}
    clientRequests:
      ask: { params: { n: integer }, result: { answer: string } }
  `,
  files: createUsageFile(`
      export function item(value: p.Item): string | number {
        switch (value.type) {
          case "text": return value.text;
          case "exit": return value.code;
          default:
            // @ts-expect-error An open union may hold something else.
            value satisfies never;
            return value.type;
        }
      }
      export function event(msg: p.EventMsg): unknown {
        switch (msg.type) {
          case "inline": return msg.count;
          case "named": return msg.item;
          case "bare": return msg satisfies p.EventOf<"bare">;
        }
      }
      export function wire(message: p.ServerNotification): unknown {
        switch (message.method) {
          case "a": return [message.params.item, message.sentAt, message.jsonrpc];
          case "b": return message satisfies p.ServerNotificationOf<"b">;
        }
      }
      export const answer = (result: p.ClientResults["ask"]): string => result.answer;
    `),
};

const nestedUnions = {
  definition: `
    generate: { targets: [typescript] }
    types:
      State: { tag: state, open: true, variants: { idle: { reason: string }, busy: {} } }
      Update: { tag: kind, open: true, variants: { text: { text: string }, state: State } }
  `,
  files: createUsageFile(`
    export function describe(update: p.Update): string {
      switch (update.kind) {
        case "text": return update.text;
        case "state": return update.state === "idle" ? update.reason : update.state;
        default: return update.kind;
      }
    }
  `),
};

const comments = {
  definition: `
    types:
      Note:
        description: "ends */ export const a: 1 = 2; /* @ts-nocheck"
        fields:
          old: { type: Other, description: "also */ ends", deprecated: Use new., experimental: true }
      Other: { oneOf: [{ const: a, description: The first. }, { const: b }] }
  `,
};

const projects = await generateProjects({
  assignments,
  narrowing,
  nestedUnions,
  comments,
  empty: { definition: "name: empty" },
});

test("each type accepts the values of its schema, and rejects others", () => {
  expect(projects.assignments.getTypeErrors()).toEqual([]);
});

test("every union narrows in a switch, with nodenext and bundler module resolution", () => {
  const { directory, getTypeErrors } = projects.narrowing;
  expect(getTypeErrors()).toEqual([]);
  expect(runTypeChecker(directory, { module: "esnext", moduleResolution: "bundler", lib: ["es2020", "dom"] })).toBe("");
});

test("an open union inside a variant of another keeps the outer tag in types and errors", () => {
  const { module, getTypeErrors } = projects.nestedUnions;
  expect(getTypeErrors()).toEqual([]);
  const values = [
    { kind: "new" },
    { kind: "state", state: "new" },
    { kind: "state", state: "idle" },
    { kind: "text" },
    { state: "new" },
  ];
  const paths = values.map((value) => module.validate("Update", value).map(({ path }) => path));
  expect(paths).toEqual([[], [], ["/reason"], ["/text"], ["/kind"]]);
});

test("an empty definition compiles", () => expect(projects.empty.getTypeErrors()).toEqual([]));

test("descriptions become comments, and cannot end them", () => {
  const files = readFiles(projects.comments.directory);
  expect(projects.comments.getTypeErrors()).toEqual([]);
  expect(files["generated/typescript/types/note.ts"]).toMatch(
    /ends \*\\\/ export.*\\@ts-nocheck[^]*also \*\\\/ ends\n.*@experimental\n.*@deprecated Use new\./,
  );
  expect(files["generated/typescript/types/other.ts"]).toContain('- `"a"`: The first.');
});

describe("names", () => {
  test.each([
    ["Turn", "Turn"],
    ["turn_id", "turn_id"],
    ["Größe", "Größe"],
    ["Event", "Event_"],
    ["Event_", "Event__"],
    ["string", "string_"],
    ["a.b", "a$2e_b"],
    ["2fa", "$32_fa"],
  ])("%s has the identifier %s", (name, expected) => expect(getTypeIdentifier(name)).toBe(expected));

  test("different names give different identifiers", async () => {
    const name = fc.array(fc.constantFrom("Event", "_", "$", "2e_", ".", "2", " ", "é", "😀"), { maxLength: 4 });
    const names = new Set((await fc.sample(name, { seed: 1, numRuns: 5000 })).map((parts) => parts.join("")));
    const identifierPattern = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
    const identifiers = [...names].map(getTypeIdentifier);
    expect(identifiers.filter((identifier) => !identifierPattern.test(identifier))).toEqual([]);
    expect(new Set(identifiers).size).toBe(names.size);
  });

  test.each([
    ["ThreadItem", "thread"],
    ["MCPServer", "mcp"],
    ["item/started", "item"],
    ["AuxData", "other"],
    ["IndexEntry", "other"],
    ["名前", "other"],
  ])("%s is declared in the module %s", (name, expected) => expect(getTypeModuleName(name)).toBe(expected));
});
