import type * as AjvModule from "ajv/dist/2020.js";
import type { Code, CodeKeywordDefinition, KeywordCxt, Name } from "ajv/dist/2020.js";
import {
  type BigIntLimits,
  toCanonicalText,
  hasUniqueItems,
  isMultiple,
  isWithinLimits,
  memoizeTest,
} from "./comparisons.js";

/** Keys or items that a schema evaluates, provided that the value passes each of the `tests` listed in `when`. */
export interface EvaluatedPart {
  when: number[];
  all?: true;
  keys?: string[];
  patterns?: string[];
  /** The number of leading items. */
  count?: number;
  /** The items that pass the entry of `tests` at this index. */
  contains?: number;
}

type Keyword = CodeKeywordDefinition & { keyword: string };

const helpers = { toCanonicalText, hasUniqueItems, isMultiple, isWithinLimits, memoizeTest };

/** Returns replacements for the Ajv keywords that give a wrong result for some values. */
export function createCorrectedKeywords(module: typeof AjvModule): Keyword[] {
  const { _ } = module;
  const getHelper = (context: KeywordCxt, name: keyof typeof helpers) => referenceHelper(module, context, name);
  return [
    {
      keyword: "multipleOf",
      type: "number",
      error: { message: ({ schema }) => `must be multiple of ${schema}` },
      code: (context) => context.pass(_`${getHelper(context, "isMultiple")}(${context.data}, ${context.schemaCode})`),
    },
    {
      keyword: "bigIntLimits",
      error: { message: ({ schema }) => `must be ${(schema as BigIntLimits[]).map(formatLimits).join(" or ")}` },
      code: (context) =>
        context.pass(_`${getHelper(context, "isWithinLimits")}(${context.data}, ${context.schemaCode})`),
    },
    {
      keyword: "uniqueItems",
      type: "array",
      error: { message: "must NOT have duplicate items" },
      code: (context) => context.schema && context.pass(_`${getHelper(context, "hasUniqueItems")}(${context.data})`),
    },
    {
      keyword: "canonicalEnum",
      error: {
        message: "must be one of the allowed values",
        params: ({ schemaCode }) => _`{allowedValues: ${schemaCode}.map((text) => JSON.parse(text))}`,
      },
      code: (context) =>
        context.pass(_`${context.schemaCode}.includes(${getHelper(context, "toCanonicalText")}(${context.data}))`),
    },
    {
      keyword: "unevaluatedProperties",
      type: "object",
      error: { message: "is not allowed", params: ({ params }) => _`{unevaluatedProperty: ${params["key"]}}` },
      code: (context) => checkUncovered(module, context, false),
    },
    {
      keyword: "unevaluatedItems",
      type: "array",
      error: { message: "is not allowed", params: ({ params }) => _`{unevaluatedProperty: ${params["key"]}}` },
      code: (context) => checkUncovered(module, context, true),
    },
  ];
}

function formatLimits({ min, max, multiples = [] }: BigIntLimits): string {
  const limits = [
    min && `>= ${min}`,
    max && `<= ${max}`,
    ...multiples.map((getChildOptions) => `multiple of ${getChildOptions}`),
  ];
  return limits.filter(Boolean).join(" and ");
}

/** Standalone code finds these functions in `helpers`. */
const referenceHelper = ({ _ }: typeof AjvModule, { gen }: KeywordCxt, name: keyof typeof helpers): Name =>
  gen.scopeValue("func", { ref: helpers[name], code: _`helpers[${name}]` });

function checkUncovered(module: typeof AjvModule, context: KeywordCxt, isArray: boolean): void {
  const { _ } = module;
  const { gen, data, it, keyword, parentSchema } = context;
  const covers = parentSchema[isArray ? "coveredItems" : "coveredKeys"] as EvaluatedPart[];
  const errorsBefore = gen.const("errs", _`errors`);
  // Ajv's `dataPropType` is 0 for an array index and 1 for an object key.
  const getChildOptions = (key: Name) => ({ dataProp: key, dataPropType: isArray ? 0 : 1 });
  function emitTest(test: number, key?: Name): Name {
    const [run, valid] = [gen.name("run"), gen.name("valid")];
    const silentOptions = { compositeRule: true, createErrors: false, allErrors: false } as const;
    gen.func(run, _``, false, () => {
      // The errors of a test are local, and are discarded.
      gen.code(_`let errors = 0, vErrors = null`);
      context.subschema(
        { keyword: "tests", schemaProp: test, ...silentOptions, ...(key && getChildOptions(key)) },
        valid,
      );
      gen.return(valid);
    });
    const [schema, value] = [_`${it.topSchemaRef}${it.schemaPath}.tests[${test}]`, key ? _`${data}[${key}]` : data];
    return gen.const("passes", _`${referenceHelper(module, context, "memoizeTest")}(${schema}, ${value}, ${run})`);
  }
  const testIndexes = new Set(covers.flatMap(({ when }) => when));
  const resultsByTest = new Map(Array.from(testIndexes, (test) => [test, emitTest(test)]));

  function checkKey(key: Name): void {
    for (const { when, all, keys = [], patterns = [], count, contains } of covers) {
      const conditions: Code[] = [
        ...keys.map((name) => _`${key} === ${name}`),
        ...patterns.map((pattern) => {
          const code = _`new RegExp(${pattern}, "u")`;
          return _`${gen.scopeValue("pattern", { key: `/${pattern}/u`, ref: new RegExp(pattern, "u"), code })}.test(${key})`;
        }),
        ...(count === undefined ? [] : [_`${key} < ${count}`]),
        ...(contains === undefined ? [] : [emitTest(contains, key)]),
      ];
      const isCovered = conditions.reduce(
        (expression, condition) => _`${expression} || ${condition}`,
        _`${all === true}`,
      );
      const applies = when.reduce(
        (expression, test) => _`${expression} && ${resultsByTest.get(test)!}`,
        _`(${isCovered})`,
      );
      gen.if(applies, _`continue`);
    }
    if (context.schema === false) context.error(false, { key });
    else context.subschema({ keyword, ...getChildOptions(key) }, gen.name("valid"));
    gen.if(_`errors !== ${errorsBefore}`, () => gen.break());
  }
  if (isArray) gen.forRange("i", 0, _`${data}.length`, checkKey);
  else gen.forIn("key", data, checkKey);
  context.ok(_`errors === ${errorsBefore}`);
}
