import type * as AjvModule from "ajv/dist/2020.js";
import type { Code, CodeKeywordDefinition, KeywordCxt } from "ajv/dist/2020.js";

/** Returns the Ajv keywords that validate only the union member that a value's type, tag or key selects. */
export function createDispatchKeywords({ _ }: typeof AjvModule): CodeKeywordDefinition[] {
  const hasOwn = (data: Code, key: string) => _`Object.prototype.hasOwnProperty.call(${data}, ${key})`;

  function dispatch(context: KeywordCxt, test: (name: string) => Code, otherwise: () => void): void {
    const { gen, keyword } = context;
    const valid = gen.let("valid", true);
    gen.if(false);
    for (const name of Object.keys(context.schema as object)) {
      gen.elseIf(test(name));
      const memberValid = gen.name("valid");
      context.subschema({ keyword, schemaProp: name }, memberValid);
      gen.assign(valid, memberValid);
    }
    gen.else();
    otherwise();
    gen.endIf();
    context.ok(valid);
  }

  const getNames = (schema: unknown) => Object.keys(schema as object);
  return [
    {
      keyword: "byType",
      error: { message: ({ schema }) => `must be ${getNames(schema).join(" or ")}` },
      code(context) {
        const { data } = context;
        const test = (type: string) => {
          if (type === "null") return _`${data} === null`;
          if (type === "array") return _`Array.isArray(${data})`;
          if (type === "object") return _`${data} && typeof ${data} === "object" && !Array.isArray(${data})`;
          if (type === "number") return _`typeof ${data} === "number" || typeof ${data} === "bigint"`;
          return _`typeof ${data} === ${type}`;
        };
        dispatch(context, test, () => context.error());
      },
    },
    {
      keyword: "byTag",
      type: "object",
      error: {
        message: "must have a known tag",
        params: ({ schemaCode, parentSchema }) =>
          _`{tag: ${parentSchema?.["tag"] as string}, allowedValues: Object.keys(${schemaCode})}`,
      },
      code(context) {
        const { gen, data, parentSchema } = context;
        const tag = gen.const("tag", _`${data}[${parentSchema["tag"] as string}]`);
        const reportError = () => context.error();
        dispatch(
          context,
          (name) => _`${tag} === ${name}`,
          parentSchema["open"] ? () => gen.if(_`typeof ${tag} !== "string"`, reportError) : reportError,
        );
      },
    },
    {
      keyword: "byKey",
      type: "object",
      error: {
        message: "must have a known key",
        params: ({ schemaCode }) => _`{allowedValues: Object.keys(${schemaCode})}`,
      },
      code(context) {
        dispatch(
          context,
          (key) => hasOwn(context.data, key),
          () => context.error(),
        );
      },
    },
    {
      keyword: "requestId",
      error: { message: "must be string,integer" },
      code(context) {
        const { data } = context;
        context.pass(_`typeof ${data} === "string" || Number.isSafeInteger(${data}) || typeof ${data} === "bigint"`);
      },
    },
    { keyword: "isBigInt", code: (context) => context.pass(_`typeof ${context.data} === "bigint"`) },
    {
      keyword: "ownRequired",
      type: "object",
      error: { message: "is required", params: ({ params }) => _`{missingProperty: ${params["key"]}}` },
      code(context) {
        for (const key of context.schema as string[]) {
          context.setParams({ key });
          context.pass(hasOwn(context.data, key));
        }
      },
    },
  ];
}
