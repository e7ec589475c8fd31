import type { Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { mapValues } from "../../json-schema/json.js";
import type { Schema } from "../../json-schema/schema.js";
import { createAjv, getSchemaId, type SchemaTables } from "../../runtime/compile.js";
import type { ConversionTable } from "../../runtime/conversions.js";
import { planConversions } from "../../validation/conversions.js";
import { mapDecoderTables } from "../../validation/decoder-tables.js";
import { lowerSchema } from "../../validation/lower-schema.js";
import { loadAjv, loadStandaloneGenerator } from "../../validation/load-ajv.cjs";
import { indentLines } from "../code-writer.js";
import type { GeneratedFile, Memoize } from "../generator.js";
import { emitLiteral, emitPropertyName } from "./syntax.js";

const lazyChecksModule = `import * as ajv from "ajv/dist/2020.js";
import { getConversions } from "./conversions.js";
import { createLazyChecks } from "./runtime/compile.js";
import { createReaderFinder } from "./runtime/decoding.js";
import { schemas } from "./schemas.js";

export const findReader = /* @__PURE__ */ createReaderFinder(/* @__PURE__ */ createLazyChecks(ajv, schemas), getConversions);
`;

const standaloneChecksModule = `import { getConversions } from "./conversions.js";
import { createReaderFinder } from "./runtime/decoding.js";
import { createStandaloneChecks } from "./runtime/standalone.js";
import { validators } from "./validators.js";

export const findReader = /* @__PURE__ */ createReaderFinder(/* @__PURE__ */ createStandaloneChecks(validators), getConversions);
`;

const lowerType = ({ graph, schema }: TypeReference): Schema => lowerSchema(graph, schema);

/** Creates `checks.ts`, which finds the validator of a message or type, and the modules that hold its tables. */
export function createValidatorFiles(program: Program, memoize: Memoize): GeneratedFile[] {
  const conversions = planConversions(program);
  const parts = mapValues(conversions.parts, lowerType);
  const files: GeneratedFile[] = [
    { path: "conversions.ts", format: "endOfLine", render: () => emitConversionsModule(conversions.table) },
  ];
  if (program.generate.validators === "lazy") {
    files.push(
      { path: "checks.ts", format: true, render: () => lazyChecksModule },
      { path: "schemas.ts", format: "endOfLine", render: () => emitSchemasModule(program, parts, memoize) },
    );
  } else {
    const tables = { ...mapDecoderTables(program, lowerType), parts };
    files.push(
      { path: "checks.ts", format: true, render: () => standaloneChecksModule },
      { path: "validators.ts", format: "endOfLine", inputs: tables, render: () => emitValidatorsModule(tables) },
    );
  }
  return files;
}

/** Emits a function that Prettier skips. A function is the only statement that it leaves unchanged under all options. */
const emitIgnoredFunction = (signature: string, body: string): string =>
  `// prettier-ignore\nexport function ${signature} {\n${body}\n}\n`;

/** Emits an object literal with one member on each line. The values of `members` are code. */
function emitTable(members: Record<string, string>): string {
  const lines = Object.entries(members).map(([key, code]) => `${emitPropertyName(key)}: ${code},\n`);
  return `{\n${indentLines(lines.join(""), "  ")}}`;
}

const emitReturnTable = (members: Record<string, string>): string => indentLines(`return ${emitTable(members)};`, "  ");

function emitConversionsModule({ roots, rules, hasBigInts }: ConversionTable): string {
  const body = emitReturnTable({
    hasBigInts: String(hasBigInts),
    roots: emitTable(mapValues(roots, (ruleNames) => emitTable(mapValues(ruleNames, emitLiteral)))),
    rules: emitTable(mapValues(rules, emitLiteral)),
  });
  return emitIgnoredFunction('getConversions(): import("./runtime/conversions.js").ConversionTable', body);
}

function emitSchemasModule(program: Program, parts: Record<string, Schema>, memoize: Memoize): string {
  const tables = mapDecoderTables(program, (reference, table, owner) =>
    memoize(table, owner, () => emitLiteral(lowerType(reference))),
  );
  const body = emitReturnTable(mapValues({ ...tables, parts: mapValues(parts, emitLiteral) }, emitTable));
  return emitIgnoredFunction("schemas(): Record<string, Record<string, unknown>>", body);
}

function emitValidatorsModule(tables: SchemaTables): string {
  const generateCode = loadStandaloneGenerator();
  const schemaIds = Object.entries(tables).flatMap(([table, schemas]) =>
    Object.keys(schemas).map((name) => [`${table} ${name}`, getSchemaId(table, name)]),
  );
  const ajv = createAjv(loadAjv(), tables, { source: true, lines: true, optimize: true });
  // Ajv's runtime helpers become a parameter, so that the generated code does not depend on Ajv.
  const code = generateCode(ajv, Object.fromEntries(schemaIds))
    .replace(/^"use strict";/, "")
    .replace(/= require\("ajv\/dist\/runtime\/(\w+)"\)\.default;$/gm, "= helpers.$1;");
  const body = `const exports = {};${code}\nreturn exports;`;
  return `// @ts-nocheck\n\n${emitIgnoredFunction("validators(helpers: object): Record<string, unknown>", body)}`;
}
