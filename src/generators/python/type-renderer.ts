import { getIntegerRange } from "../../ir/integer-formats.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Bound, NumberType } from "../../ir/types.js";
import { getJsonType, type Json } from "../../json-schema/json.js";
import type { TypeKeyword } from "../../json-schema/schema.js";
import type { CodeWriter } from "../code-writer.js";
import type { ModelsPlan } from "./plan-models.js";
import type { PythonType } from "./statements.js";
import { formatItems, formatLiteral, formatString, formatUnion, emitLiteralType } from "./syntax.js";

const scalarTypeNames = { null: "None", boolean: "bool", integer: "rt.Int", number: "rt.Float", string: "str" };

/** Writes annotations, and imports the names that they need from `typing`. */
export class PythonTypeRenderer {
  readonly #plan: ModelsPlan;
  readonly #writer: CodeWriter;

  constructor(plan: ModelsPlan, writer: CodeWriter) {
    this.#plan = plan;
    this.#writer = writer;
  }

  renderType(type: PythonType): string {
    return this.renderUnion([type]);
  }

  renderUnion(members: readonly PythonType[]): string {
    return formatUnion(members.flatMap((member) => this.#renderMembers(member)));
  }

  renderMap(values: PythonType): string {
    return `dict[str, ${this.renderType(values)}]`;
  }

  /** Returns `Annotated[type, ...metadata]`, or `type` if there is no metadata. */
  addMetadata(type: string, metadata: readonly string[]): string {
    if (metadata.length === 0) return type;
    return formatItems(`${this.#writer.referenceSymbol("typing", "Annotated")}[`, [type, ...metadata], "]");
  }

  /** Returns the members that `type` adds to a union. */
  #renderMembers(type: PythonType): string[] {
    const { types, typeNames } = this.#plan;
    const renderChild = (child: TypeReference) => this.renderType(types.resolve(child));
    switch (type.kind) {
      case "any":
        return [this.#renderAny()];
      case "never":
        return ["rt.Never"];
      case "null":
      case "boolean":
        return [scalarTypeNames[type.kind]];
      case "string":
        return [this.addMetadata("str", getLengthMetadata(type.minLength, type.maxLength))];
      case "number":
        return [this.addMetadata(type.integer ? "rt.Int" : "rt.Float", getBoundMetadata(type))];
      case "array":
        return [this.addMetadata(`list[${renderChild(type.items)}]`, getLengthMetadata(type.minItems, type.maxItems))];
      case "tuple":
        return [this.addMetadata(`tuple[${type.items.map(renderChild).join(", ")}]`, ["rt.FROM_LIST"])];
      case "map":
        return [this.renderMap(types.resolve(type.values))];
      case "nullable":
        return [...this.#renderMembers(types.resolve(type.inner)), "None"];
      case "literals":
        return this.#renderLiterals(type.values);
      case "requestId":
        return ["str", "rt.Int"];
      case "jsonType":
        return [this.#renderJsonType(type.jsonType)];
      case "unknownTag": {
        const validator = formatItems("rt.exclude_tags(", type.known.map(formatString), ")");
        return [this.addMetadata(type.baseType ? this.renderType(type.baseType) : "str", [validator])];
      }
      case "unknownKey": {
        const validator = formatItems("rt.exclude_keys(", type.known.map(formatString), ")");
        return [this.addMetadata(this.#renderJsonType("object"), [validator])];
      }
      default: {
        // `None | None` raises a TypeError, so an alias of `None` is not written by its name.
        const isNone = type.kind === "alias" && types.followAliases(type).kind === "null";
        return [isNone ? "None" : typeNames.get(type)!];
      }
    }
  }

  #renderAny(): string {
    return this.#writer.referenceSymbol("typing", "Any");
  }

  #renderJsonType(jsonType: TypeKeyword): string {
    if (jsonType === "object") return `dict[str, ${this.#renderAny()}]`;
    return jsonType === "array" ? `list[${this.#renderAny()}]` : scalarTypeNames[jsonType];
  }

  /** `Literal` cannot hold floats, lists or dicts, and accepts `True` for `1`, so all but strings get a validator. */
  #renderLiterals(values: readonly Json[]): string[] {
    const { strings, integers, others } = Object.groupBy(values, (value) => {
      if (value === null) return "nulls";
      if (typeof value === "string") return "strings";
      return typeof value === "boolean" || Number.isSafeInteger(value) ? "integers" : "others";
    });
    const addValidator = (type: string, allowed: Json[]) =>
      this.addMetadata(type, [formatItems("rt.allow_only(", allowed.map(formatLiteral), ")")]);

    const members: string[] = [];
    if (strings) members.push(emitLiteralType(this.#writer, strings));
    if (integers) members.push(addValidator(emitLiteralType(this.#writer, integers), integers));
    if (others) {
      const jsonTypes = others.map((value) => this.#renderJsonType(getJsonType(value)));
      members.push(addValidator(formatUnion(jsonTypes), others));
    }
    if (values.includes(null)) members.push("None");
    return members;
  }
}

function getLengthMetadata(minLength: number, maxLength: number): string[] {
  const metadata: string[] = [];
  if (minLength > 0) metadata.push(`rt.MinLen(${minLength})`);
  if (maxLength <= Number.MAX_SAFE_INTEGER) metadata.push(`rt.MaxLen(${maxLength})`);
  return metadata;
}

/** The range of an integer `format` replaces a bound that is outside it. */
function getBoundMetadata({ lower, upper, integer, format }: NumberType): string[] {
  const range = getIntegerRange(format);
  const minimum =
    range && lower.value < range.min ? `rt.Ge(${range.min})` : formatBound(lower, "G", integer && Math.ceil);
  const maximum =
    range && upper.value > range.max ? `rt.Le(${range.max})` : formatBound(upper, "L", integer && Math.floor);
  return [minimum, maximum].filter((bound) => bound !== undefined);
}

/** pydantic requires the bounds of an integer to be integers, so `round` is set for one. */
function formatBound(
  { value, exclusive }: Bound,
  direction: "G" | "L",
  round: ((value: number) => number) | false,
): string | undefined {
  if (!Number.isFinite(value)) return undefined;
  const limit = round ? round(value) : value;
  // From 1e21 on, a number prints with an exponent, which Python reads as a float.
  const digits = round && Math.abs(limit) >= 1e21 ? BigInt(limit) : limit;
  return `rt.${direction}${exclusive && limit === value ? "t" : "e"}(${digits})`;
}
