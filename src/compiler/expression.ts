import { createReferenceSchema, type Schema, type TypeKeyword, typeKeywords } from "../json-schema/schema.js";
import { limits } from "../source/limits.js";

function createGrammar(letter: string, mark: string) {
  const name = `[${letter}_$](?:[${letter}${mark}_$.-]*[${letter}${mark}_$])?`;
  return { wholeName: new RegExp(`^${name}$`, "u"), token: new RegExp(String.raw`${name}|\[\s*\]|\S`, "gu") };
}

const ascii = createGrammar("A-Za-z0-9", "");
let unicode: typeof ascii | undefined;

/**
 * The Unicode grammar is created on demand, since compiling it takes longer than parsing a large definition's
 * expressions.
 */
const getGrammar = (text: string) =>
  /[^ -~]/.test(text) ? (unicode ??= createGrammar("\\p{L}\\p{N}", "\\p{M}")) : ascii;

export const builtInNames: readonly string[] = [...typeKeywords, "unknown"];

/** Whether an expression can name this type. Any other is reached with `$ref`. */
export const isExpressionName = (text: string): boolean =>
  getGrammar(text).wholeName.test(text) && !builtInNames.includes(text);

/** A parsed type expression and the declared types that it names, or a syntax error. */
export type Expression = { schema: Schema; names: string[] } | { error: string };

/** Parses `string`, `Turn[]`, `(A | B)[] | null` and the like. */
export function parseExpression(text: string): Expression {
  if (text.length > limits.expressionLength) return { error: `expected at most ${limits.expressionLength} characters` };
  const { token, wholeName } = getGrammar(text);
  const tokens = text.match(token) ?? [];
  const names: string[] = [];
  let tokenIndex = 0;
  let error: string | undefined;

  function fail(expected: string): Schema {
    error ??= `expected ${expected}, found ${tokenIndex < tokens.length ? `"${tokens[tokenIndex]}"` : "the end"}`;
    return true;
  }

  function parseUnion(depth: number): Schema {
    const members = [parseArray(depth)];
    while (!error && tokens[tokenIndex] === "|") {
      tokenIndex++;
      members.push(parseArray(depth));
    }
    return createUnionSchema(members);
  }

  function parseArray(depth: number): Schema {
    let schema = parsePrimary(depth);
    for (; /^\[./s.test(tokens[tokenIndex] ?? ""); tokenIndex++) {
      if (++depth > limits.depth) return fail(`at most ${limits.depth} levels`);
      schema = { type: "array", items: schema };
    }
    return schema;
  }

  function parsePrimary(depth: number): Schema {
    const word = tokens[tokenIndex] ?? "";
    if (depth > limits.depth) return fail(`at most ${limits.depth} levels`);
    if (word !== "(" && !wholeName.test(word)) return fail("a type");
    tokenIndex++;
    if (word === "(") {
      const inner = parseUnion(depth + 1);
      if (tokens[tokenIndex] !== ")") return fail('")"');
      tokenIndex++;
      return inner;
    }
    if (word === "unknown") return true;
    if (builtInNames.includes(word)) return { type: word as TypeKeyword };
    names.push(word);
    return createReferenceSchema(word);
  }

  const schema = parseUnion(0);
  if (tokenIndex < tokens.length) fail('"|", "[]" or the end');
  return error === undefined ? { schema, names } : { error };
}

/** Returns the union of `schemas`: a list under `type` if they are all scalar types, otherwise an `anyOf`. */
export function createUnionSchema(schemas: readonly Schema[]): Schema {
  if (schemas.length === 1) return schemas[0]!;
  const members = schemas.flatMap((schema) => (typeof schema === "object" && schema.anyOf) || [schema]);
  const types = members.flatMap((member) =>
    typeof member === "object" && member.type && !member.items ? member.type : [undefined],
  );
  if (!types.every((type) => type !== undefined)) return { anyOf: members };
  const distinct = [...new Set(types)];
  return { type: distinct.length === 1 ? distinct[0]! : distinct };
}
