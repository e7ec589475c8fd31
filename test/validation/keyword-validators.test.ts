import * as ajvModule from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { createKeywordAjv, getCommonKeywordSchemas } from "../../src/validation/keyword-schemas.js";
import { validators } from "../../src/validation/keyword-validators.generated.cjs";

const scalars = [null, true, 1, 2, 2.5, 3, "a", "😀😀", "abc"];
const values = [...scalars, [], [1, 2], [1, 2, 3], {}, { a: 1, b: 2 }, { a: 1, b: 2, c: 3 }];
const schemasByKey = getCommonKeywordSchemas();
const limits = Object.keys(schemasByKey)
  .filter((key) => /min|max/i.test(key))
  .map((keyword) => [keyword, 2]);
const schema = { ...Object.fromEntries(limits), const: 2, enum: ["a", null], required: ["a"], pattern: "^.{2}$" };

const validateValues = (validate) => values.map((value) => validate({ value, schema }));

test("the precompiled keyword validators give the same results as Ajv", () => {
  const ajv = createKeywordAjv(ajvModule);
  const expected = Object.entries(schemasByKey).map(([key, source]) => [key, validateValues(ajv.compile(source))]);
  const actual = [...validators].map(([key, validate]) => [key, validateValues(validate)]);
  expect(actual).toEqual(expected);
  expect(expected.filter(([, results]) => !results.includes(false)).map(([key]) => key)).toEqual(['tag ""']);
});
