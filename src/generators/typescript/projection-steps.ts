import type { TypeReference } from "../../ir/type-reference.js";
import { isInheritedKey, type Json } from "../../json-schema/json.js";
import { runStep } from "../../projections/run.js";
import type { Choice, Conversion, MapEntries, Read, Step, Test, Tuple } from "../../projections/steps.js";
import { toTypedValue } from "../../validation/validators.js";
import type { CodeWriter } from "../code-writer.js";
import { NameAllocator } from "../name-allocator.js";
import { getTypeIdentifier } from "./names.js";
import { type ProjectionHelper, projectionHelpers } from "./projection-helpers.js";
import { emitLiteral, emitPropertyAccess, emitPropertyName, quote, importNamespacedType } from "./syntax.js";

/** The expression that a step reads. Its type is `any` where TypeScript cannot narrow it as the plan does. */
interface Expression {
  code: string;
  isAny: boolean;
}

const castToAny = (input: Expression): Expression =>
  input.isAny ? input : { code: `(${input.code} as any)`, isAny: true };

/** Emits the steps of projection plans as expressions, and collects the functions that they call. */
export class StepEmitter {
  /** Whether an emitted expression reads the `context` parameter. */
  readsContext = false;
  readonly #writer: CodeWriter;
  readonly #allocator = new NameAllocator();
  /** Conversions between the same two declared types share a function. */
  readonly #functionNames = new Map<Conversion | string, string>();
  readonly #functionsByName = new Map<string, string>();
  readonly #helpers = new Set<ProjectionHelper>();
  /** The inputs that emitted code reads. Any other parameter gets a leading underscore. */
  readonly #usedInputs = new Set<Expression>();
  /** Inside a spread or a callback, TypeScript can lose the contextual type and widen a literal. */
  #canWidenLiterals = false;

  constructor(writer: CodeWriter) {
    this.#writer = writer;
  }

  /** Writes the conversion functions and helpers that the emitted expressions call. */
  writeFunctions(): void {
    const functionNames = [...this.#functionsByName.keys()].toSorted();
    for (const name of functionNames) this.#writer.writeSection(this.#functionsByName.get(name)!);
    for (const name of [...this.#helpers].toSorted()) this.#writer.writeSection(projectionHelpers[name]);
  }

  /** Returns the expression that applies `step` to `input`. */
  emit(step: Step, input: Expression = { code: "msg", isAny: false }): string {
    if (step.kind !== "constant" && step.kind !== "object") this.#usedInputs.add(input);
    switch (step.kind) {
      case "copy":
        return input.code;
      case "constant":
        return this.#emitConstant(step.value, step.target);
      case "read":
        return this.#emitRead(step, input).value;
      case "object":
        return this.#emitObject(step, input);
      case "list":
        return `${input.code}.map(${this.#emitCallback(step.each, input.isAny)})`;
      case "tuple":
        return this.#emitTuple(step, input);
      case "choice": {
        const { branches, fallback } = this.#emitChoice(step, input);
        return `(${branches.map(({ condition, value }) => `${condition} ? ${value} : `).join("")}${fallback})`;
      }
      case "call":
        return `${this.#referenceConversion(step.conversion)}(${input.code})`;
    }
  }

  /** An integer is emitted as a `bigint` where `target` declares one. */
  #emitConstant(json: Json | undefined, target?: TypeReference): string {
    const value = target ? toTypedValue(target, json) : json;
    if (!this.#canWidenLiterals || value === null || value === undefined) return emitLiteral(value);
    return `(${emitLiteral(value)} as ${typeof value === "object" ? "any" : "const"})`;
  }

  #runWithWidening<T>(canWidenLiterals: boolean, emit: () => T): T {
    const previous = this.#canWidenLiterals;
    this.#canWidenLiterals = canWidenLiterals;
    const result = emit();
    this.#canWidenLiterals = previous;
    return result;
  }

  #referenceHelper(name: ProjectionHelper): string {
    this.#helpers.add(name);
    return name;
  }

  /** Call this after emitting the body of the function. */
  #emitParameter(parameter: Expression): string {
    return this.#usedInputs.has(parameter) ? parameter.code : `_${parameter.code}`;
  }

  #emitCallback(step: Step, isAny: boolean): string {
    if (step.kind === "call") return this.#referenceConversion(step.conversion);
    const item = { code: "item", isAny };
    const body = this.#runWithWidening(true, () => this.emit(step, item));
    return `(${this.#emitParameter(item)}${isAny ? ": any" : ""}) => (${body})`;
  }

  #emitObject({ fields, maps }: Extract<Step, { kind: "object" }>, input: Expression): string {
    const members = [
      ...fields.map(({ name, step }) => this.#emitField(name, step, input)),
      ...maps.map((map) => `...${this.#emitMap(map, input)}`),
    ];
    const code = `{ ${members.join(", ")} }`;
    const hasUntypedSpread = maps.some(({ except }) => input.isAny || members.length > 1 || except.length > 0);
    return hasUntypedSpread || fields.some(({ name }) => isInheritedKey(name)) ? `(${code} as any)` : code;
  }

  #emitField(name: string, step: Step, input: Expression): string {
    if (step.kind !== "read") return `${emitPropertyName(name)}: ${this.emit(step, input)}`;
    const isConditional = step.skipsNull || (step.optional && step.fallback === undefined);
    const canWiden = this.#canWidenLiterals || isConditional;
    const { condition, value } = this.#runWithWidening(canWiden, () => this.#emitRead(step, input));
    const member = `${emitPropertyName(name)}: ${value}`;
    return condition ? `...(${condition} && { ${member} })` : member;
  }

  /** Returns the converted value, and the condition under which its field is present, or "" if it always is. */
  #emitRead(read: Read, input: Expression): { condition: string; value: string } {
    const { root, path, optional, fallback, skipsNull, step } = read;
    let source = root === "value" || root === "payload" ? input : { code: root, isAny: false };
    for (const [index, key] of path.entries()) {
      source = isInheritedKey(key)
        ? { code: `${this.#referenceHelper("getOwn")}(${source.code}, ${quote(key)})`, isAny: true }
        : { code: emitPropertyAccess(source.code, key, optional && index > 0), isAny: source.isAny };
    }

    let value = this.emit(step, source);
    const conditions = [];
    if (fallback !== undefined) {
      const defaultValue = this.#emitConstant(runStep(step, fallback), read.target);
      value = `(${source.code} === undefined ? ${defaultValue} : ${value})`;
    } else if (optional) {
      conditions.push(`${source.code} !== undefined`);
    }
    if (skipsNull) conditions.push(`${source.code} !== null`);

    if (this.#usedInputs.has(source) || fallback !== undefined || conditions.length > 0) {
      if (root === "context") this.readsContext = true;
      else this.#usedInputs.add(input);
    }
    return { condition: conditions.join(" && "), value };
  }

  #emitMap({ matching, notMatching, except, each }: MapEntries, input: Expression): string {
    this.#usedInputs.add(input);
    const emitMatch = (pattern: string) => `new RegExp(${quote(pattern)}, "u").test(key)`;
    const keyConditions = [
      ...except.map((name) => `key !== ${quote(name)}`),
      ...(matching === undefined ? [] : [emitMatch(matching)]),
      ...notMatching.map((pattern) => `!${emitMatch(pattern)}`),
    ];
    const map = keyConditions.length > 0 ? castToAny(input) : input;
    const args = [map.code, this.#emitCallback(each, map.isAny)];
    if (keyConditions.length > 0) args.push(`(key) => ${keyConditions.join(" && ")}`);
    return `${this.#referenceHelper("mapValues")}(${args.join(", ")})`;
  }

  #emitTuple({ prefix, rest, exact }: Tuple, input: Expression): string {
    const { code } = castToAny(input);
    if (prefix.length === 0) return `${code}.map(${this.#emitCallback(rest, true)})`;
    if (exact) {
      const elements = prefix.map((step, index) => this.emit(step, { code: `${code}[${index}]`, isAny: true }));
      const tuple = `[${elements.join(", ")}]`;
      return this.#canWidenLiterals ? `(${tuple} as any)` : tuple;
    }
    const item = { code: "item", isAny: true };
    const branches = prefix.map((step, index) => `index === ${index} ? ${this.emit(step, item)} : `);
    const body = branches.join("") + this.emit(rest, item);
    return `${code}.map((${this.#emitParameter(item)}: any, index: number) => ${body})`;
  }

  #emitChoice(choice: Choice, original: Expression) {
    this.#usedInputs.add(original);
    const input = canNarrow(choice) ? original : castToAny(original);
    const branches = choice.arms.map(({ test, step }) => ({
      condition: this.#emitTest(test, input),
      value: test.by === "value" && step.kind === "copy" ? this.#emitConstant(test.value) : this.emit(step, input),
    }));
    if (!choice.otherwise) return { branches, fallback: `${this.#referenceHelper("throwUnknownVariant")}()` };
    return { branches, fallback: choice.open ? `(${input.code} as never)` : this.emit(choice.otherwise, input) };
  }

  #emitTest(test: Test, { code, isAny }: Expression): string {
    switch (test.by) {
      case "value":
        return `${code} === ${emitLiteral(test.value)}`;
      case "type":
        if (test.isBigInt) return `typeof ${code} === "bigint"`;
        return test.type === "array" ? `Array.isArray(${code})` : `typeof ${code} === "${test.type}"`;
      case "tag":
        return `${emitPropertyAccess(code, test.tag)} === ${quote(test.name)}`;
      case "key":
        if (isAny) return `${this.#referenceHelper("getOwn")}(${code}, ${quote(test.name)}) !== undefined`;
        return `${quote(test.name)} in ${code}`;
    }
  }

  /** Returns the name of the function for `conversion`, and emits the function on the first call. */
  #referenceConversion(conversion: Conversion): string {
    const from = conversion.from === undefined ? undefined : getTypeIdentifier(conversion.from);
    const to = conversion.to === undefined ? undefined : getTypeIdentifier(conversion.to);
    const key = from && to ? `${from} ${to}` : conversion;
    const existingName = this.#functionNames.get(key);
    if (existingName !== undefined) return existingName;

    const preferredName = from === to ? `rebuild${from ?? "Value"}` : `convert${from ?? "Value"}To${to ?? "Value"}`;
    const name = this.#allocator.allocate(preferredName);
    // The name is registered before the body is emitted, because a conversion can call itself.
    this.#functionNames.set(key, name);
    const parameter = { code: "value", isAny: !from };
    const body = this.#runWithWidening(false, () => this.#emitFunctionBody(conversion.step, parameter));
    const emitType = (identifier?: string) =>
      identifier ? importNamespacedType(this.#writer, "./types/index.js", identifier) : "any";
    const signature = `function ${name}(${this.#emitParameter(parameter)}: ${emitType(from)}): ${emitType(to)}`;
    this.#functionsByName.set(name, `${signature} {\n${body}\n}`);
    return name;
  }

  #emitFunctionBody(step: Step, parameter: Expression): string {
    if (step.kind !== "choice") return `return ${this.emit(step, parameter)};`;
    const { branches, fallback } = this.#emitChoice(step, parameter);
    const statements = branches.map(({ condition, value }) => `if (${condition}) return ${value};`);
    return [...statements, `return ${fallback};`].join("\n");
  }
}

/** Whether TypeScript can narrow a union by the tests of a choice. */
function canNarrow({ arms, open: isOpen }: Choice): boolean {
  const tests = arms.map(({ test }) => test).filter((test) => test.by !== "value" || test.value !== null);
  const testsKey = tests.some(({ by }) => by === "key");
  const testsTag = tests.some(({ by }) => by === "tag");
  if (tests.some((test) => test.by === "key" && isInheritedKey(test.name))) return false;
  if (tests.some((test) => test.by === "type" && test.type === "object")) return !isOpen && !testsKey && !testsTag;
  if (!isOpen) return true;
  return testsTag ? tests.every(({ by }) => by === "tag") : !testsKey;
}
