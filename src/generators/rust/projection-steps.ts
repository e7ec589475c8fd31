import type { Conversion, MapEntries, Read, Step, Test } from "../../projections/steps.js";
import { toSnakeIdentifier } from "../identifiers.js";
import { NameAllocator } from "../name-allocator.js";
import { formatArray, formatBlock, formatJson, formatString, formatStringSlice, skipRustfmt } from "./syntax.js";

function emitCondition(test: Test): string {
  switch (test.by) {
    case "value":
      return typeof test.value === "string"
        ? `value == ${formatString(test.value)}`
        : `are_equal(value, &parse_json(${formatJson(test.value)}))`;
    case "type":
      return `has_type(value, "${test.type}")`;
    case "tag":
      return `value[${formatString(test.tag)}] == ${formatString(test.name)}`;
    case "key":
      return `value.get(${formatString(test.name)}).is_some()`;
  }
}

function emitIfChain(branches: readonly { condition: string; value: string }[], fallback: string): string {
  if (branches.length === 0) return fallback;
  const blocks = branches.map(({ condition, value }) => formatBlock(`if ${condition}`, [value]));
  return `${blocks.join(" else ")} ${formatBlock("else", [fallback])}`;
}

/** Emits steps as expressions of the variable `value`, and collects the functions that they call. */
export class StepEmitter {
  readonly #allocator = new NameAllocator({ toIdentifier: toSnakeIdentifier });
  /** Conversions between the same two declared types share a function. */
  readonly #functionNames = new Map<Conversion | string, string>();
  readonly #functionsByName = new Map<string, string>();

  /** Returns the functions that the emitted steps call, in the order of their names. */
  getFunctions(): string[] {
    return [...this.#functionsByName.keys()].toSorted().map((name) => this.#functionsByName.get(name)!);
  }

  /** Returns an expression of the type `Option<Value>`. */
  emitStep(step: Step): string {
    switch (step.kind) {
      case "copy":
        return "copy(value)";
      case "constant":
        return `parse_constant(${formatJson(step.value)})`;
      case "read":
        return this.#emitRead(step);
      case "object": {
        const fields = step.fields.map((field) => `(${formatString(field.name)}, ${this.emitStep(field.step)})`);
        const object = `create_object(${fields.length === 0 ? "[]" : formatArray(fields)})`;
        return step.maps.reduce((code, map) => this.#emitEntries(code, map), object);
      }
      case "list":
        return `map_items(value, |_, value| ${this.emitStep(step.each)})`;
      case "tuple": {
        const branches = step.prefix.map((item, index) => ({
          condition: `index == ${index}`,
          value: this.emitStep(item),
        }));
        return `map_items(value, |index, value| ${emitIfChain(branches, this.emitStep(step.rest))})`;
      }
      case "choice": {
        const branches = step.arms.map((arm) => ({
          condition: emitCondition(arm.test),
          value: this.emitStep(arm.step),
        }));
        return emitIfChain(branches, step.otherwise ? this.emitStep(step.otherwise) : "None");
      }
      case "call":
        return `${this.#referenceFunction(step.conversion)}(value)`;
    }
  }

  #emitCallback(step: Step): string {
    if (step.kind === "copy") return "copy";
    return step.kind === "call" ? this.#referenceFunction(step.conversion) : `|value| ${this.emitStep(step)}`;
  }

  #emitRead({ root, path, fallback, skipsNull, step }: Read): string {
    let code = `get_at(${root}, ${formatStringSlice(path)})`;
    if (fallback !== undefined) code += `.or(Some(&parse_json(${formatJson(fallback)})))`;
    if (skipsNull) code += ".filter(is_not_null)";
    return `${code}.and_then(${this.#emitCallback(step)})`;
  }

  #emitEntries(object: string, entries: MapEntries): string {
    const conditions = [
      ...entries.except.map((name) => `key != ${formatString(name)}`),
      ...(entries.matching === undefined ? [] : [`is_match(${formatString(entries.matching)}, key)`]),
      ...entries.notMatching.map((pattern) => `!is_match(${formatString(pattern)}, key)`),
    ];
    const keyFilter = `|key| ${conditions.join(" && ") || "true"}`;
    return `add_entries(${object}, value, ${keyFilter}, ${this.#emitCallback(entries.each)})`;
  }

  /** Returns the name of the function for `conversion`, and emits that function on the first call. */
  #referenceFunction(conversion: Conversion): string {
    const { from, to } = conversion;
    const key = from !== undefined && to !== undefined ? JSON.stringify([from, to]) : conversion;
    const existingName = this.#functionNames.get(key);
    if (existingName !== undefined) return existingName;

    const sourceName = from === to ? `rebuild ${from ?? "value"}` : `convert ${from ?? "value"} to ${to ?? "value"}`;
    const name = this.#allocator.allocate(sourceName);
    // The name is recorded first, since a conversion can call itself.
    this.#functionNames.set(key, name);
    const body = this.emitStep(conversion.step);
    this.#functionsByName.set(name, skipRustfmt(formatBlock(`fn ${name}(value: &Value) -> Option<Value>`, [body])));
    return name;
  }
}
