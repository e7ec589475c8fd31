import { describe, expect, test } from "vitest";
import { checkPatterns } from "../../src/generators/typescript/patterns.js";
import { getValidator } from "../../src/validation/validators.js";
import { getFindings, compileProgram } from "../support/definition.js";
import { generateProjects } from "../support/generated-projects.js";

const createDefinition = (validators) => `
  generate: { validators: ${validators}, targets: [typescript, tests] }
  types:
    Offset: { type: integer, format: uint64, bigint: true }
    Small: { type: integer, format: int8 }
    Even: { type: Offset, multipleOf: 2, exclusiveMinimum: 0 }
    Node: { fields: { size?: "Offset | string | null", children?: "Node[]" } }
    Action:
      tag: kind
      open: true
      fields: { note?: { type: string, lenient: true } }
      variants: { accept: {}, decline: {} }
    Entry:
      tag: kind
      variants:
        file: { size: Offset }
        link: { size: integer }
  events:
    copied:
      payload: { size?: { type: Offset, default: 7 }, entry: Entry }
      persistence: durable
      projection: { to: copied, set: { total: { const: 5 } } }
  serverNotifications:
    copied: { params: { size: Offset, total: Offset, entry: Entry } }
  clientRequests:
    read:
      params:
        count?: integer
        ratio?: number
        extra?: unknown
        root?: Node
        mode?: { enum: [fast, slow], default: slow, lenient: true }
        args?: { type: "string[]", lenient: nullOnly }
        action?: Action
        label?: { type: string, lenient: true }
        tags?: { type: array, items: { type: string, lenient: true } }
      result: { offset: Offset }
`;

const usage = `import { decodeClientRequest, type Offset } from "./generated/typescript/index.js";
  export const offset: Offset = 1n;
  export const decoded = [{}].map(decodeClientRequest);`;
const projects = await generateProjects({
  lazy: { definition: createDefinition("lazy"), files: { "usage.ts": usage } },
  standalone: { definition: createDefinition("standalone"), files: { "usage.ts": usage } },
});

describe.each(["lazy", "standalone"])("%s validators", (validators) => {
  const project = projects[validators];
  const protocol = project.module;
  const decodeParams = (params, options) =>
    protocol.decodeClientRequest(
      protocol.parseJson(`{"jsonrpc":"2.0","id":1,"method":"read","params":${params}}`),
      options,
    );
  const isValid = (name, json) => protocol.validate(name, protocol.parseJson(json)).length === 0;

  test("an integer format is a range", () => {
    expect(["-129", "-128", "127", "128"].map((json) => isValid("Small", json))).toEqual([false, true, true, false]);
    const offsets = ["-1", "0", "18446744073709551615", "18446744073709551616"];
    expect(offsets.map((json) => isValid("Offset", json))).toEqual([false, true, true, false]);
  });

  test("constraints beside a bigint apply to all its digits", () => {
    const values = ["0", "2", "9007199254740993", "9007199254740994"];
    expect(values.map((json) => isValid("Even", json))).toEqual([false, true, false, true]);
    expect(protocol.validate("Even", 0n)).toHaveLength(1);
  });

  test("an integer that a number cannot hold is rejected, and the error names the declaration", () => {
    const errors = [{ path: "/params/count", message: expect.stringContaining("bigint: true") }];
    expect(decodeParams('{"count":9007199254740993}')).toEqual({ kind: "invalid", errors });
    const rounded = { jsonrpc: "2.0", id: 1, method: "read", params: { count: -(2 ** 53) } };
    expect(protocol.decodeClientRequest(rounded)).toEqual({ kind: "invalid", errors });
    expect(decodeParams('{"count":9007199254740991}').kind).toBe("ok");
  });

  test("a declared bigint is converted at any size and depth, and the input is unchanged", () => {
    const root = '{"size":1,"children":[{"size":18446744073709551615},{"size":"big"},{"size":null}]}';
    const children = [{ size: 18446744073709551615n }, { size: "big" }, { size: null }];
    expect(decodeParams(`{"root":${root}}`).message.params).toEqual({ root: { size: 1n, children } });
    const input = Object.freeze({ offset: 3 });
    expect(protocol.decodeClientResult("read", input).message).toEqual({ offset: 3n });
    expect(protocol.decodeClientResult("read", { offset: 2 ** 60 }).kind).toBe("invalid");
  });

  test("a number stays a number, while an id and an untyped integer keep their digits", () => {
    const text =
      '{"jsonrpc":"2.0","id":9007199254740993,"method":"read","params":{"ratio":10000000000000000000,"extra":[9007199254740995]}}';
    const { message } = protocol.decodeClientRequest(protocol.parseJson(text));
    expect(message).toMatchObject({ id: 9007199254740993n, params: { ratio: 1e19, extra: [9007199254740995n] } });
    expect(protocol.stringifyJson(message)).toBe(text);
  });

  test("an invalid lenient value is replaced, unless decoding is strict", () => {
    const params = '{"mode":"other","label":5,"tags":["a",1,"b"],"count":2}';
    expect(decodeParams(params).message.params).toEqual({ mode: "slow", tags: ["a", "b"], count: 2 });
    expect(decodeParams(params, { strict: true }).errors[0].path).toBe("/params/mode");
    expect(decodeParams('{"label":5,"count":"2"}').errors[0].path).toBe("/params/count");
  });

  test("a nullOnly field tolerates null and rejects any other invalid value", () => {
    expect(decodeParams('{"args":null}').message.params).toEqual({});
    expect(decodeParams('{"args":["a",1]}').errors[0].path).toBe("/params/args/1");
  });

  test("a lenient field beside the variants is lenient in an unknown variant too", () => {
    expect(decodeParams('{"action":{"kind":"later","note":0}}').message.params).toEqual({ action: { kind: "later" } });
  });

  test("a projection writes constants and defaults as bigints", () => {
    const event = { id: "1", msg: { type: "copied", entry: { kind: "link", size: 2 } } };
    expect(protocol.project(event, {})[0].params).toEqual({ size: 7n, total: 5n, entry: { kind: "link", size: 2 } });
  });

  test("the output compiles and passes its tests", () => {
    expect(project.getTypeErrors()).toEqual([]);
    expect(project.runTests().failed).toEqual([]);
  });
});

test.each([
  ["{ type: integer, bigint: true }", "integer", ["error"]],
  ["integer", "{ type: integer, bigint: true }", ["error"]],
  ["{ type: integer, format: int64 }", "{ type: integer, format: int32 }", ["warning"]],
  ["{ type: integer, format: uint8 }", "{ type: integer, format: int16 }", []],
  ["integer", "{ type: integer, format: int64 }", []],
])("projecting %s to %s", (source, target, severities) => {
  const findings = getFindings(`
    events:
      counted: { payload: { count: ${source} }, persistence: transient, projection: counted }
    serverNotifications:
      counted: { params: { count: ${target} } }
  `);
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test("a pattern that backtracks exponentially times out as an error, and still accepts a match", () => {
  const { graph } = compileProgram(`types: { Word: { type: string, pattern: "^(a|aa)+$" } }`);
  const validate = getValidator(graph.getDeclaration("Word"));
  expect(validate("a".repeat(200))).toEqual([]);
  expect(validate(`${"a".repeat(200)}!`)).toEqual([{ path: "", message: expect.stringContaining("timed out") }]);
});

test("gen reports each exponential pattern, and no linear one", () => {
  const program = compileProgram(`
    types:
      Slug: { type: string, pattern: "^[a-z]+(-[a-z]+)*$" }
      Words: { type: string, pattern: '^(\\w+\\s?)*$' }
      Map: { patternProperties: { "^(a|aa)+$": string } }
  `);
  const findings = checkPatterns(program).map(({ code, message }) => [code, /"(\w+)"/.exec(message)[1]]);
  expect(findings).toEqual([
    ["pattern-backtracking", "Words"],
    ["pattern-backtracking", "Map"],
  ]);
});

test("bigint on a value that is not an integer is an error", () => {
  const findings = getFindings(
    'types: { Ids: { type: "integer[]", bigint: true }, Id: { type: integer, bigint: true } }',
  ).map(({ code }) => code);
  expect(findings).toEqual(["invalid-value"]);
});
