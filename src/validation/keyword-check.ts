import type { Json } from "../json-schema/json.js";
import type { SchemaObject } from "../json-schema/schema.js";
import { createKeywordAjv, createValidatorSchema, getValidatorKey, type KeywordValidator } from "./keyword-schemas.js";
// scripts/precompile.ts generates this module from `getCommonKeywordSchemas`.
import { validators as precompiledValidators } from "./keyword-validators.generated.cjs";
import { loadAjv } from "./load-ajv.cjs";

const compiledValidators = new Map<string, KeywordValidator>();
let ajv: ReturnType<typeof createKeywordAjv> | undefined;

/** Returns a predicate for `schema`, which has no references. Ajv is loaded only if a keyword is not precompiled. */
export function getKeywordCheck(schema: SchemaObject): (value: Json) => boolean {
  const precompiledMatches = Object.keys(schema).map((keyword) => findPrecompiledValidator(keyword, schema[keyword]));
  const validators = precompiledMatches.every((validate) => validate !== undefined)
    ? precompiledMatches
    : [compileValidator(schema)];
  return (value) => validators.every((validate) => validate({ value, schema }) === true);
}

function findPrecompiledValidator(keyword: string, argument: unknown): KeywordValidator | undefined {
  if (keyword === "type" && Array.isArray(argument)) {
    return (data) => argument.some((type) => findPrecompiledValidator(keyword, type)!(data));
  }
  return precompiledValidators.get(getValidatorKey(keyword, argument));
}

function compileValidator(schema: SchemaObject): KeywordValidator {
  const validatorSchema = createValidatorSchema(schema);
  return compiledValidators.getOrInsertComputed(JSON.stringify(validatorSchema), () => {
    ajv ??= createKeywordAjv(loadAjv());
    return ajv.compile(validatorSchema);
  });
}
