/** A type as a person would write it, in which `Self` names the type itself. Values are JSON text. */
export interface HardShape {
  schema: string;
  valid: string[];
  /** Refused by the compiler and by `validate`. */
  mistyped: string[];
  /** Refused by `validate` alone. */
  invalid: string[];
}

const shape = (schema: string, valid: string[], mistyped: string[] = [], invalid: string[] = []): HardShape => ({
  schema,
  valid,
  mistyped,
  invalid,
});

const composition = {
  "at least one of two keys": shape(
    "{ fields: { a?: string, b?: string }, anyOf: [{ required: [a] }, { required: [b] }] }",
    ['{"a":""}', '{"a":"","b":""}'],
    ["{}", '{"b":1}'],
  ),
  "members that may both hold": shape(
    "{ anyOf: [{ fields: { a: { fields: { x: integer } } } }, { fields: { b: integer } }] }",
    ['{"b":1}', '{"a":{"x":1},"b":1}'],
    ['{"a":{}}'],
  ),
  "a tag that is no string": shape(
    "{ oneOf: [{ fields: { ok: { const: true }, r: { fields: { x: integer } } } }, { fields: { ok: { const: false }, r: string } }] }",
    ['{"ok":true,"r":{"x":1}}', '{"ok":false,"r":""}'],
    ['{"ok":true,"r":""}'],
  ),
  "a variant with two forms": shape(
    "{ tag: k, open: true, variants: { a: { fields: { n?: integer }, anyOf: [{ fields: { x: string } }, { fields: { y: integer } }] }, b: {} } }",
    ['{"k":"a","x":""}', '{"k":"a","n":1,"y":1}', '{"k":"b"}'],
    ['{"k":"a"}', '{"k":"a","y":""}', '{"k":1}'],
  ),
  "an open union of one key": shape(
    "{ open: true, oneOf: [{ fields: { a: integer }, additionalProperties: false }] }",
    ['{"a":1}'],
    ['{"a":""}', "1"],
  ),
  "an open enum of numbers or a closed one of strings": shape(
    "{ anyOf: [{ enum: [2.5], open: true }, { enum: [a, b] }] }",
    ["1", '"a"'],
    ["true", '"c"'],
  ),
  "arrays of different objects": shape(
    "{ anyOf: [{ type: array, items: { fields: { a: string } } }, { type: array, items: { fields: { b: integer } } }] }",
    ['[{"a":""}]', '[{"b":1}]'],
    ['[{"a":""},{"b":1}]'],
  ),
  "fields on a condition": shape(
    "{ fields: { k: string }, if: { fields: { k: { const: a } } }, then: { fields: { a: integer } }, else: { fields: { b: string } } }",
    ['{"k":"a","a":1}', '{"k":"z","b":""}'],
    ['{"k":"a","a":""}'],
    ['{"k":"a"}'],
  ),
  "a field that another calls for": shape(
    "{ fields: { a?: string }, dependentSchemas: { a: { fields: { b: integer } } } }",
    ["{}", '{"a":"","b":1}'],
    [],
    ['{"a":""}'],
  ),
  "a member for every other tag": shape(
    "{ anyOf: [{ fields: { k: { const: a }, a: string } }, { fields: { k: { type: string, not: { const: a } } } }] }",
    ['{"k":"a","a":""}', '{"k":"z","more":[1]}'],
    ["{}"],
    ['{"k":"a"}'],
  ),
  "a member that is none of the others": shape(
    "{ anyOf: [{ fields: { k: { const: a }, a: string } }, { fields: { k: string }, not: { fields: { k: { const: a } } } }] }",
    ['{"k":"a","a":""}', '{"k":"z","more":3}'],
    ["{}"],
    ['{"k":"a"}', '{"k":"a","a":1}'],
  ),
  "a member that has no value": shape(
    "{ tag: k, variants: { a: { a: string }, b: { b: { type: array, items: false, minItems: 1 } } } }",
    ['{"k":"a","a":""}'],
    ['{"k":"b","b":[]}'],
  ),
};

const recursion = {
  "a map of itself": shape("{ type: object, additionalProperties: Self }", ['{"a":{"b":{}}}'], ['{"a":{"b":1}}']),
  "a tuple of itself": shape(
    "{ anyOf: [string, { type: array, prefixItems: [integer], items: Self, minItems: 1 }] }",
    ['[1,"a",[2]]'],
    ["[1,[]]"],
  ),
  "a wider copy of itself": shape(
    "{ allOf: [{ fields: { n?: Self } }, { fields: { n?: { fields: { z?: integer } } } }] }",
    ['{"n":{"z":1,"n":{"z":2,"n":{"z":3}}}}'],
    ['{"z":1,"n":1}'],
  ),
};

const presence = {
  "optional against null": shape(
    "{ fields: { a?: string, b: string | null, c?: string | null } }",
    ['{"b":null}', '{"a":"","b":"","c":null}'],
    ["{}", '{"a":null,"b":null}'],
  ),
  "a default that does not fit": shape(
    "{ fields: { a?: { type: integer, default: none } } }",
    ["{}"],
    ['{"a":"none"}'],
  ),
};

const keys = {
  "inherited keys": shape(
    "{ fields: { __proto__?: { fields: { a: integer } }, constructor?: string, toJSON?: string, then?: integer } }",
    ["{}", '{"__proto__":{"a":1},"constructor":"","toJSON":"","then":1}'],
    ['{"constructor":1}', '{"__proto__":1}'],
  ),
  "an inherited key as a tag": shape(
    "{ tag: constructor, variants: { toString: { a: string }, __proto__: {} } }",
    ['{"constructor":"toString","a":""}', '{"constructor":"__proto__"}'],
    ['{"constructor":"valueOf"}'],
  ),
  "keys that are no identifiers": shape(
    String.raw`{ fields: { "": string, "1e3": string, "a\nb": string, "'\"\\": string, _key_61: string, a_b: string, aB: integer } }`,
    [String.raw`{"":"","1e3":"","a\nb":"","'\"\\":"","_key_61":"","a_b":"","aB":1}`],
    ['{"":""}'],
  ),
  "values that would end a string or comment": shape(
    String.raw`{ enum: ["*/", "a\nb", "'\"\\", "$&", "\0", "\u2028"], description: "*/ \0 \u202e" }`,
    ['"*/"', '"$&"', String.raw`"\u0000"`, String.raw`"'\"\\"`],
    ['"a b"'],
  ),
  "values that are objects": shape("{ enum: [{ a: [1] }, {}] }", ['{"a":[1]}', "{}"], ['{"a":[2]}', "1"]),
};

const tuples = {
  "a list of tuples of several lengths": shape(
    "{ type: array, items: { type: array, prefixItems: [string, integer], items: false } }",
    ['[[],["a"],["a",1]]'],
    ['["a"]', '[["a",1,1]]'],
  ),
  "a list of one negative number": shape("{ type: array, items: { const: -1 } }", ["[-1]"], ["[1]"]),
  "a counted member": shape(
    "{ type: 'string[]', contains: { const: x }, minContains: 2, maxContains: 2, minItems: 3 }",
    ['["x","y","x"]'],
    [],
    ['["x","x","x"]'],
  ),
};

const objects = {
  closed: shape("{ fields: { a?: string }, additionalProperties: false }", ["{}"], ['{"b":1}']),
  "fields beside a map": shape(
    "{ fields: { a?: string }, additionalProperties: { fields: { x: integer } } }",
    ['{"a":"","z":{"x":1}}'],
    ['{"z":1}'],
    ['{"z":""}'],
  ),
  "the keys that no part declares": shape(
    "{ allOf: [{ fields: { a: string } }, { fields: { b: string } }], unevaluatedProperties: integer }",
    ['{"a":"","b":"","z":1}'],
    ['{"a":"","b":"","z":true}'],
  ),
  "a map that needs several listed keys": shape(
    "{ type: object, propertyNames: { enum: [a, b, c, d] }, additionalProperties: integer, minProperties: 4 }",
    ['{"a":1,"b":1,"c":1,"d":1}'],
    [],
    ['{"a":1,"b":1,"c":1,"z":1}'],
  ),
};

const numbers = {
  "past 2^53": shape(
    "{ type: integer, format: uint64, minimum: 9007199254740991, maximum: 18446744073709551615 }",
    ["9007199254740991", "9007199254740992", "18446744073709551615"],
    ['"9007199254740992"'],
    ["1"],
  ),
  "a decimal step": shape("{ type: number, multipleOf: 0.01, minimum: 0.07, maximum: 0.07 }", ["0.07"], [], ["0.08"]),
};

export const hardShapes: Record<string, HardShape> = {
  ...composition,
  ...recursion,
  ...presence,
  ...keys,
  ...tuples,
  ...objects,
  ...numbers,
};
