import type * as ajvModule from "ajv/dist/2020.js";
import { createCorrectedKeywords } from "./corrections.js";
import type { Check, FindCheck } from "./errors.js";
import { createDispatchKeywords } from "./keywords.js";

/** The exports of Ajv, which the caller loads. */
export type AjvModule = typeof ajvModule;

/** Schemas by table and name. References point into the table `definitions`. */
export type SchemaTables = Record<string, Record<string, unknown>>;

/** Creates an Ajv instance that has the custom keywords and the schemas in `tables`. */
export function createAjv(
  module: AjvModule,
  tables: SchemaTables,
  code: ajvModule.CodeOptions = {},
): ajvModule.Ajv2020 {
  const ajv = new module.Ajv2020({
    // The schemas were checked when they were generated.
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: true,
    keywords: createDispatchKeywords(module),
    code: { optimize: false, ...code },
  });
  for (const keyword of createCorrectedKeywords(module)) ajv.removeKeyword(keyword.keyword).addKeyword(keyword);
  // The schemas list the keys and items that they evaluate, so Ajv need not track them.
  ajv.opts.unevaluated = false;
  // Ajv searches a schema for `$id` when it is added. There is none, so the tables are attached afterwards.
  const root = {};
  ajv.addSchema(root, "protocol");
  Object.assign(root, tables);
  return ajv;
}

/** Returns the id under which `createAjv` registers the schema `name` of `table`. */
export const getSchemaId = (table: string, name: string): string =>
  `protocol#/${table}/${encodeURIComponent(name.replace(/~/g, "~0").replace(/\//g, "~1"))}`;

/** Compiles each validator on first use. Compiling all of a large protocol takes seconds, and a program uses few. */
export function createLazyChecks(module: AjvModule, load: () => SchemaTables, code?: ajvModule.CodeOptions): FindCheck {
  let tables: SchemaTables | undefined;
  let ajv: ajvModule.Ajv2020 | undefined;
  return (table, name) => {
    tables ??= load();
    if (!Object.prototype.hasOwnProperty.call(tables[table], name)) return undefined;
    ajv ??= enableLazyReferences(module, createAjv(module, tables, code));
    return ajv.getSchema(getSchemaId(table, name)) as Check;
  };
}

/** Replaces Ajv's `$ref`, which compiles every reachable type, with one that compiles a type when a value reaches it. */
function enableLazyReferences({ _ }: AjvModule, ajv: ajvModule.Ajv2020): ajvModule.Ajv2020 {
  const targets = new Map<string, { check: Check }>();
  function getTarget(reference: string): { check: Check } {
    const target: { check: Check } = targets.get(reference) ?? {
      check: (value) => (target.check = ajv.getSchema(`protocol${reference}`) as Check)(value),
    };
    targets.set(reference, target);
    return target;
  }
  function code(context: ajvModule.KeywordCxt): void {
    const { gen, data, it } = context;
    const check = _`${gen.scopeValue("wrapper", { ref: getTarget(context.schema as string) })}.check`;
    context.result(_`${check}(${data})`, undefined, () => {
      const prefixPath = _`(error) => ({ ...error, instancePath: "" + ${it.errorPath} + error.instancePath })`;
      gen.code(_`vErrors = (vErrors || []).concat(${check}.errors.map(${prefixPath})), errors = vErrors.length`);
    });
  }
  return ajv.removeKeyword("$ref").addKeyword({ keyword: "$ref", before: "type", code });
}
