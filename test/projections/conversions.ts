/** Named types that the conversions below share. */
export const types = `
  CoreItem: { tag: type, variants: { AgentMessage: { item_id: string }, Plan: { steps: "CoreItem[]" } } }
  WireItem: { tag: kind, variants: { agentMessage: { itemId: string }, plan: { steps: "WireItem[]" }, more: {} } }
  CoreOpen: { tag: type, open: true, variants: { one_a: { a_b: string }, two: {} } }
  WireOpen: { tag: type, open: true, variants: { oneA: { aB: string }, two: {} } }
  CoreKeyed: { oneOf: [{ enum: [too_big] }, { fields: { http_error: { fields: { status_code?: integer | null } } }, additionalProperties: false }] }
  WireKeyed: { oneOf: [{ enum: [tooBig] }, { fields: { httpError: { fields: { statusCode?: integer | null } } }, additionalProperties: false }] }
  Tagged: { tag: type, variants: { tooBig: {}, httpError: { statusCode?: integer | null } } }
  Even: { fields: { next_one?: { fields: { next_one?: Even } } } }
  Odd: { fields: { nextOne?: { fields: { nextOne?: Odd } } } }
  Tree: { type: object, additionalProperties: Tree }
  Snake: { fields: { a_b: string } }
  Camel: { fields: { aB: string } }
  Count: { type: integer, default: 3 }
`;

/** Each row has a title, the payload's fields, the wire's fields, and pairs of a payload and its expected params. */
// prettier-ignore
export const conversions = [
  ["a scalar", "a_b: integer", "aB: number", [{ a_b: 1 }, { aB: 1 }]],
  ["an exact name", "a_b: string, aB: string", "aB: string, a_b: string", [{ a_b: "1", aB: "2" }, { a_b: "1", aB: "2" }]],
  ["undeclared fields", "v: Snake", "v: Snake", [{ v: { a_b: "x", secret: 1 }, more: 1 }, { v: { a_b: "x" } }]],
  ["an optional field", "v?: Snake | null", "v?: Camel | null", [{}, {}], [{ v: null }, { v: null }], [{ v: { a_b: "x" } }, { v: { aB: "x" } }]],
  ["null omitted", "v: Snake | null", "v?: Camel", [{ v: null }, {}], [{ v: { a_b: "x" } }, { v: { aB: "x" } }]],
  ["null omitted from an enum", "v: { enum: [a_b, c, null] }", "v?: { enum: [aB, c] }", [{ v: null }, {}], [{ v: "a_b" }, { v: "aB" }]],
  ["a default", "v?: Count", "v: integer", [{}, { v: 3 }], [{ v: 0 }, { v: 0 }]],
  ["a converted default", "v?: { enum: [a_b, c, null], default: a_b }", "v: { enum: [aB, c, null] }", [{}, { v: "aB" }], [{ v: null }, { v: null }]],
  ["an enum as a string", "v: { enum: [a_b, c] }", "v: string", [{ v: "a_b" }, { v: "a_b" }]],
  ["an open enum", "v: { enum: [a_b, c], open: true }", "v: { enum: [aB, c], open: true }", [{ v: "a_b" }, { v: "aB" }], [{ v: "x_y" }, { v: "x_y" }]],
  ["a recursive union", "v: CoreItem", "v: WireItem", [{ v: { type: "Plan", steps: [{ type: "AgentMessage", item_id: "i" }] } }, { v: { kind: "plan", steps: [{ kind: "agentMessage", itemId: "i" }] } }]],
  ["an open union", "v: CoreOpen | null", "v: WireOpen | null", [{ v: { type: "one_a", a_b: "x" } }, { v: { type: "oneA", aB: "x" } }], [{ v: { type: "new", x: 1 } }, { v: { type: "new", x: 1 } }]],
  ["keys to keys", "v: CoreKeyed", "v: WireKeyed", [{ v: "too_big" }, { v: "tooBig" }], [{ v: { http_error: { status_code: 5 } } }, { v: { httpError: { statusCode: 5 } } }]],
  ["keys to tags", "v: CoreKeyed", "v: Tagged", [{ v: "too_big" }, { v: { type: "tooBig" } }], [{ v: { http_error: { status_code: 5 } } }, { v: { type: "httpError", statusCode: 5 } }]],
  ["tags to keys", "v: Tagged", "v: CoreKeyed", [{ v: { type: "tooBig" } }, { v: "too_big" }], [{ v: { type: "httpError" } }, { v: { http_error: {} } }]],
  ["open keys", "v: { open: true, oneOf: [{ enum: [a_b] }, { fields: { c_d: Snake }, additionalProperties: false }] }", "v: { open: true, oneOf: [{ enum: [aB] }, { fields: { cD: Camel }, additionalProperties: false }] }", [{ v: "new" }, { v: "new" }], [{ v: { new: 1 } }, { v: { new: 1 } }], [{ v: { c_d: { a_b: "x" } } }, { v: { cD: { aB: "x" } } }]],
  ["members of different types", 'v: "string | Snake | Snake[] | null"', 'v: "null | Camel[] | Camel | string"', [{ v: [{ a_b: "x" }] }, { v: [{ aB: "x" }] }], [{ v: "s" }, { v: "s" }]],
  ["objects with no tag", "v: { anyOf: [{ fields: { id: string, a_b: string } }, { fields: { id: string, c_d: integer } }] }", "v: { anyOf: [{ fields: { id: string, cD: integer } }, { fields: { id: string, aB: string } }] }", [{ v: { id: "i", c_d: 1 } }, { v: { id: "i", cD: 1 } }]],
  ["a value beside a variant of its name", "v: { enum: [a, b] }", "v: { anyOf: [{ tag: k, variants: { a: {}, b: {} } }, { enum: [b] }] }", [{ v: "a" }, { v: { k: "a" } }], [{ v: "b" }, { v: "b" }]],
  ["a value that oneOf rejects", "v: { oneOf: [{ enum: [1, 2] }, { enum: [2] }] }", "v: { oneOf: [{ enum: [1, 2] }, { enum: [2] }] }", [{ v: 1 }, { v: 1 }]],
  ["variants beside a map", "v: { anyOf: [{ tag: k, variants: { a: { n: Snake }, b: {} } }, { fields: { k: { type: string, minLength: 2 } }, additionalProperties: integer }] }", "v: { anyOf: [{ tag: k, variants: { a: { n: Camel }, b: {} } }, { fields: { k: { type: string, minLength: 2 } }, additionalProperties: integer }] }", [{ v: { k: "a", n: { a_b: "x" } } }, { v: { k: "a", n: { aB: "x" } } }], [{ v: { k: "zz", n: 1 } }, { v: { k: "zz", n: 1 } }]],
  ["an open union beside an object", "v: { anyOf: [CoreOpen, { fields: { n: Snake } }] }", "v: { anyOf: [WireOpen, { fields: { n: Camel } }] }", [{ v: { type: "new", x: 1 } }, { v: { type: "new", x: 1 } }], [{ v: { n: { a_b: "x" } } }, { v: { n: { aB: "x" } } }]],
  ["an open union or any object", "v: CoreOpen | object", "v: CoreOpen | object", [{ v: { type: "one_a", x: 1 } }, { v: { type: "one_a", x: 1 } }], [{ v: { type: "new", x: 1 } }, { v: { type: "new", x: 1 } }]],
  ["a null that a constraint rejects", "v: { type: integer | null, not: { const: null } }", "v: { type: integer | null, not: { const: null } }", [{ v: 1 }, { v: 1 }]],
  ["the forms of a variant", "v: { tag: k, variants: { a_b: { anyOf: [Snake, { fields: { c_d: integer } }] }, e: {} } }", "v: { tag: k, variants: { aB: { anyOf: [{ fields: { cD: integer } }, Camel] }, e: {} } }", [{ v: { k: "a_b", c_d: 1 } }, { v: { k: "aB", cD: 1 } }], [{ v: { k: "a_b", a_b: "x" } }, { v: { k: "aB", aB: "x" } }]],
  ["one open key", "v: { open: true, oneOf: [{ fields: { c_d: Snake }, additionalProperties: false }] }", "v: { open: true, oneOf: [{ fields: { cD: Camel }, additionalProperties: false }] }", [{ v: { new: 1 } }, { v: { new: 1 } }], [{ v: { c_d: { a_b: "x" } } }, { v: { cD: { aB: "x" } } }]],
  ["an optional union beside an unknown", "v: { tag: k, variants: { a: { n?: unknown }, b: { n?: { tag: t, variants: { x_y: {}, z: {} } } } } }", "v: { tag: k, variants: { a: { n?: unknown }, b: { n?: { tag: t, variants: { xY: {}, z: {} } } } } }", [{ v: { k: "b", n: { t: "x_y" } } }, { v: { k: "b", n: { t: "xY" } } }]],
  ["an open union that has no value", "v?: { open: true, oneOf: [{ fields: { a: false } }] }", "v?: { open: true, oneOf: [{ fields: { a: false } }] }", [{}, {}]],
  ["recursive types with different periods", "v: Even", "v: { fields: { nextOne?: Odd } }", [{ v: { next_one: { next_one: { next_one: {} } } } }, { v: { nextOne: { nextOne: { nextOne: {} } } } }]],
  ["a map", "v: { type: object, additionalProperties: Snake }", "v: { type: object, additionalProperties: Camel }", [{ v: { keep_me: { a_b: "x" } } }, { v: { keep_me: { aB: "x" } } }]],
  ["a recursive map", "v: Tree", "v: Tree", [{ v: { type: { b: {} } } }, { v: { type: { b: {} } } }]],
  ["a map with fields", "v: { fields: { a_b: string }, additionalProperties: string }", "v: { fields: { aB: string }, additionalProperties: string }", [{ v: { a_b: "1", aB: "2", c: "3" } }, { v: { aB: "1", c: "3" } }]],
  ["keys by pattern", "v: { type: object, patternProperties: { ^x: Snake } }", "v: { type: object, patternProperties: { ^x: Camel } }", [{ v: { x1: { a_b: "x" }, y: 1 } }, { v: { x1: { aB: "x" } } }]],
  ["a tuple", "v: { type: array, prefixItems: [string, Snake], items: false, minItems: 2 }", "v: { type: array, prefixItems: [string, Camel], items: false, minItems: 2 }", [{ v: ["s", { a_b: "x" }] }, { v: ["s", { aB: "x" }] }]],
  ["a tuple with a rest", "v: { type: array, prefixItems: [string], items: Snake }", "v: { type: array, prefixItems: [string], items: Camel }", [{ v: [] }, { v: [] }], [{ v: ["s", { a_b: "x" }] }, { v: ["s", { aB: "x" }] }]],
  ["a list of fixed length", "v: { type: array, items: Snake, minItems: 2, maxItems: 2 }", "v: { type: array, items: Camel, minItems: 2, maxItems: 2 }", [{ v: [{ a_b: "x" }, { a_b: "y" }] }, { v: [{ aB: "x" }, { aB: "y" }] }]],
  ["items that become constants", "v: { type: array, items: { const: a_b } }", "v: { type: array, items: { const: aB } }", [{ v: ["a_b"] }, { v: ["aB"] }]],
  ["anything", "v: unknown, w: Snake", "v: unknown, w: unknown", [{ v: [1], w: { a_b: "x" } }, { v: [1], w: { a_b: "x" } }]],
  ["inherited names", "constructor?: string, __proto__?: Snake", "constructor?: string, __proto__?: Camel", [{}, {}], [{ constructor: "c", ["__proto__"]: { a_b: "x" } }, { constructor: "c", ["__proto__"]: { aB: "x" } }]],
  ["names that look like code", `'a"*/ b': { enum: ['x"y_z', w] }`, `'a"*/ b': { enum: ['x"yZ', w] }`, [{ 'a"*/ b': 'x"y_z' }, { 'a"*/ b': 'x"yZ' }]],
];

/** An event for each conversion, and one for each other thing that a projection can say. */
export const definition = `
generate: { targets: [typescript] }
wire: { envelope: { sentAt: integer } }
context: { threadId: string, sent_at: integer }
types: ${types}
events:
${conversions.map(([, from], index) => `  e${index}: { payload: { ${from} }, persistence: durable, projection: m${index} }`).join("\n")}
  failed:
    payload: { text: string, attempt: integer, error?: { fields: { code: integer, secret: string } }, hint: string }
    persistence: transient
    projection:
      to: [error, ping]
      set: { turnId: event.id, error.message: payload.text, willRetry: { const: true } }
      drop: [attempt, error.secret]
  moved:
    payload: { from: Snake, to: Snake }
    persistence: todo
    projection: { to: moved, drop: [from.a_b] }
  wrapped: { payload: Snake, persistence: durable, projection: { to: wrapped, set: { all: payload } } }
  either: { payload: WireItem, persistence: durable, projection: either }
  opaque: { payload: unknown, persistence: durable, projection: opaque }
  hidden: { persistence: transient, projection: none }
  undecided: { persistence: durable, projection: todo }
serverNotifications:
${conversions.map(([, , to], index) => `  m${index}: { params: { ${to} } }`).join("\n")}
  error:
    params:
      threadId: string
      turnId: string
      willRetry: boolean
      error: { fields: { message: string, code?: integer, secret?: string, hint: string } }
  ping: {}
  opaque: { params: unknown }
  moved: { params: { from: { fields: { aB?: string } }, to: Camel } }
  wrapped: { params: { all: unknown } }
  either: { params: Either }
`.replace(
  "\nevents:",
  `  Either: { tag: is, variants: { agent_message: { item_id: string, threadId: string }, plan: { steps: unknown }, more: {} } }\nevents:`,
);
