import { findStronglyConnectedComponents } from "../../ir/graph-components.js";
import { getIntegerRange } from "../../ir/integer-formats.js";
import { getMessages, type Message, messageGroupKeys, type Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { NumberType } from "../../ir/types.js";
import {
  type Declaration,
  hoistAnonymousTypes,
  type HoistedTypes,
  isDeclaration,
  type ResolvedType,
} from "../hoisting/index.js";
import { allocateTypeNames, allocateVariantNames } from "./names.js";

/** The widest integer that `serde_json::Value` holds. */
const maxIntegerBits = 64;

/** Writes the types of one program in Rust. */
export class RustTypeRenderer {
  readonly types: HoistedTypes;
  readonly #typeNames: Map<Declaration, string>;
  readonly #variantNames: Map<Message, string>;
  /** The cycles of types that contain each other by value. */
  readonly #containmentCycles: Map<Declaration, number>;
  readonly #aliasCycles: Map<Declaration, number>;

  constructor(readonly program: Program) {
    const types = hoistAnonymousTypes(program);
    this.types = types;
    this.#typeNames = allocateTypeNames(types.declarations);
    this.#variantNames = new Map(
      messageGroupKeys.flatMap((group) => [...allocateVariantNames(getMessages(program, [group]), ({ name }) => name)]),
    );
    this.#containmentCycles = findCycles(types.declarations, (declaration) =>
      getContainedDeclarations(types, declaration),
    );
    this.#aliasCycles = findCycles(types.declarations, ({ kind, reference }) =>
      kind === "alias" ? types.getReferencedDeclarations(types.resolve(reference)) : [],
    );
  }

  getTypeName(declaration: Declaration): string {
    return this.#typeNames.get(declaration)!;
  }

  /** Returns the name of the variant for `message` in the enum of its group. */
  getVariantName(message: Message): string {
    return this.#variantNames.get(message)!;
  }

  /** Whether `alias` refers to itself, which Rust allows only for a struct. */
  isRecursiveAlias(alias: Declaration): boolean {
    return this.#aliasCycles.has(alias);
  }

  /** Returns `type` as the module `types` writes it. It is boxed if `owner` would otherwise contain itself. */
  renderLocalType(type: ResolvedType, owner?: Declaration): string {
    return this.#render(type, "", owner && this.#containmentCycles.get(owner));
  }

  /** Returns `type` as any other module writes it. */
  renderQualifiedType(type: ResolvedType): string {
    return this.#render(type, "types::");
  }

  /** Returns the type of the data in the variant for `message`, if it has any. */
  renderInputType(message: Message): string | undefined {
    const { input } = this.types.getMessageTypes(message);
    if (!input) return undefined;
    const type = this.renderQualifiedType(input);
    return message.isInputRequired ? type : `Option<${type}>`;
  }

  #render(type: ResolvedType, modulePrefix: string, ownerCycle?: number): string {
    const renderByValue = (child: TypeReference) => this.#render(this.types.resolve(child), modulePrefix, ownerCycle);
    const renderOnHeap = (child: TypeReference) => this.#render(this.types.resolve(child), modulePrefix);
    switch (type.kind) {
      case "any":
        return "serde_json::Value";
      case "never":
        return `${modulePrefix}Never`;
      case "null":
        return "()";
      case "boolean":
        return "bool";
      case "string":
        return "String";
      case "number":
        return type.integer ? getIntegerTypeName(type) : "f64";
      case "array":
        return `Vec<${renderOnHeap(type.items)}>`;
      case "map":
        return `std::collections::BTreeMap<String, ${renderOnHeap(type.values)}>`;
      case "tuple":
        return `(${type.items.map(renderByValue).join(", ")}${type.items.length === 1 ? "," : ""})`;
      case "nullable":
        return `Option<${renderByValue(type.inner)}>`;
      default: {
        const name = modulePrefix + this.getTypeName(type);
        return ownerCycle !== undefined && this.#containmentCycles.get(type) === ownerCycle ? `Box<${name}>` : name;
      }
    }
  }
}

/** Returns the declarations that `type` holds by value, and not in a `Vec` or a map. */
function getContainedDeclarations(types: HoistedTypes, type: ResolvedType): Declaration[] {
  if (type.kind === "array" || type.kind === "map") return [];
  return types
    .getChildren(type)
    .flatMap((child) => (isDeclaration(child) ? child : getContainedDeclarations(types, child)));
}

/** Returns the index of the cycle of each declaration that is on one. */
function findCycles(
  declarations: readonly Declaration[],
  getSuccessors: (declaration: Declaration) => Declaration[],
): Map<Declaration, number> {
  const isCycle = (component: Declaration[]) =>
    component.length > 1 || getSuccessors(component[0]!).includes(component[0]!);
  const cycles = findStronglyConnectedComponents(declarations, getSuccessors).filter(isCycle);
  return new Map(cycles.flatMap((cycle, index) => cycle.map((declaration) => [declaration, index])));
}

/** The `format` decides. Without one, the type is `i64` unless a bound is outside its range. */
function getIntegerTypeName({ format, lower, upper }: NumberType): string {
  const range = getIntegerRange(format);
  if (range) {
    const bitCount = (range.max - range.min).toString(2).length;
    if (bitCount <= maxIntegerBits) return `${range.min < 0n ? "i" : "u"}${bitCount}`;
  }
  const finiteBounds = [lower.value, upper.value].filter(Number.isFinite);
  const maxMagnitude = Math.max(0, ...finiteBounds.map(Math.abs));
  if (maxMagnitude <= 2 ** (maxIntegerBits - 1)) return "i64";
  return lower.value >= 0 && maxMagnitude <= 2 ** maxIntegerBits ? "u64" : "serde_json::Number";
}
