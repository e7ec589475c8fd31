import type { HoistedTypes } from "../hoisting/index.js";
import { toSnakeIdentifier } from "../identifiers.js";
import { NameAllocator } from "../name-allocator.js";
import { reservedAttributeNames } from "./names.js";
import type { ModelsPlan } from "./plan-models.js";
import {
  type AliasStatement,
  type Attribute,
  type ClassStatement,
  getTypeDependencies,
  type PythonDeclaration,
  type PythonType,
} from "./statements.js";
import {
  createWriter,
  formatDocstring,
  formatString,
  indent,
  joinParagraphs,
  writeDefinitionSeparator,
} from "./syntax.js";
import { PythonTypeRenderer } from "./type-renderer.js";

/** Returns `models.py`. All classes and aliases are in one module, since any of them can refer to any other. */
export const emitModelsModule = (plan: ModelsPlan): string => new ModelsEmitter(plan).emitModule();

class ModelsEmitter {
  readonly #writer = createWriter("The protocol's types and messages.");
  readonly #plan: ModelsPlan;
  readonly #renderer: PythonTypeRenderer;
  readonly #allTypeNames: ReadonlySet<string>;
  /** The declarations that are written already. */
  readonly #defined = new Set<PythonDeclaration>();
  /** For each class, the attribute name of each wire name, inherited ones included. */
  readonly #attributeNames = new Map<PythonDeclaration, Map<string, string>>();

  constructor(plan: ModelsPlan) {
    this.#plan = plan;
    this.#renderer = new PythonTypeRenderer(plan, this.#writer);
    this.#allTypeNames = new Set(plan.typeNames.values());
  }

  emitModule(): string {
    for (const [declaration, statement] of this.#plan.statements) {
      // A class needs a second empty line after the imports.
      if (this.#defined.size === 0 && statement.kind === "class") this.#writer.writeLine();
      else writeDefinitionSeparator(this.#writer);
      if (statement.kind === "class") this.#writeClass(declaration, statement);
      else this.#writeAlias(declaration, statement);
      this.#defined.add(declaration);
    }
    return this.#writer.toString();
  }

  #writeAlias(declaration: PythonDeclaration, { members, tagProperty, documentation }: AliasStatement): void {
    const name = this.#plan.typeNames.get(declaration)!;
    const isTagged = tagProperty !== undefined && new Set(members).size > 1;
    const metadata = isTagged ? [`rt.Tagged(${formatString(tagProperty)})`] : [];
    const type = this.#renderer.addMetadata(this.#renderer.renderUnion(members), metadata);
    // A `type` statement is evaluated lazily, so it allows forward references.
    const code = members.every((member) => this.#isDefined(member))
      ? `${name}: ${this.#writer.referenceSymbol("typing", "TypeAlias")} = ${type}`
      : `type ${name} = ${type}`;
    this.#writer.writeLine(appendDocstring(code, documentation));
  }

  #writeClass(declaration: PythonDeclaration, statement: ClassStatement): void {
    const { typeNames } = this.#plan;
    const { base, flattenedPayload, isClosed, rest, resultType } = statement;
    const attributeNames = this.#allocateAttributeNames(declaration, statement);
    const attributes = statement.attributes.map((attribute) =>
      this.#emitAttribute(attributeNames.get(attribute.wireName)!, attribute),
    );
    if (flattenedPayload?.hasTag) {
      attributes.push(`payload_has_tag: ${this.#writer.referenceSymbol("typing", "ClassVar")}[bool] = True`);
    }
    if (rest && rest.kind !== "any") {
      const annotation = this.#quoteForwardReference(rest, this.#renderer.renderMap(rest));
      attributes.push(`__pydantic_extra__: ${annotation} = rt.Field(init=False)`);
    }
    const resultDecoder = resultType && emitResultDecoder(this.#renderer.renderType(resultType));
    const body = joinParagraphs(formatDocstring(statement.documentation), attributes.join("\n"), resultDecoder);

    const runtimeBase = flattenedPayload ? "rt.FlattenedEvent" : "rt.Model";
    const classArguments = `${base ? typeNames.get(base) : runtimeBase}${isClosed ? ', extra="forbid"' : ""}`;
    const opening = `class ${typeNames.get(declaration)}(${classArguments}):`;
    this.#writer.writeBlock(opening, () => this.#writer.writeLine(body || "pass"));
  }

  #allocateAttributeNames(declaration: PythonDeclaration, { attributes, base }: ClassStatement): Map<string, string> {
    const inherited = (base && this.#attributeNames.get(base)) ?? new Map<string, string>();
    const inheritedNames = new Set(inherited.values());
    const allocator = new NameAllocator({
      toIdentifier: toSnakeIdentifier,
      isReserved: (name) =>
        reservedAttributeNames.has(name) || this.#allTypeNames.has(name) || inheritedNames.has(name),
    });
    const newWireNames = attributes.map(({ wireName }) => wireName).filter((wireName) => !inherited.has(wireName));
    const names = new Map([...inherited, ...allocator.allocateAll(newWireNames, (wireName) => wireName)]);
    this.#attributeNames.set(declaration, names);
    return names;
  }

  #emitAttribute(name: string, { wireName, type, isRequired, isSecret, documentation = "" }: Attribute): string {
    const { types } = this.#plan;
    let annotation = this.#renderer.renderType(type);
    if (!isRequired && !isNullable(types, type)) annotation = `rt.Omittable[${annotation}]`;

    let value = isRequired ? undefined : "None";
    if (isRequired && isConstant(types, type)) value = "rt.FIXED";
    if (name !== wireName || isSecret) {
      const options = [formatString(wireName), value && `default=${value}`, isSecret && "secret=True"];
      value = `rt.wire(${options.filter(Boolean).join(", ")})`;
    }
    const code = `${name}: ${this.#quoteForwardReference(type, annotation)}${value ? ` = ${value}` : ""}`;
    return appendDocstring(code, documentation);
  }

  #isDefined(type: PythonType): boolean {
    return getTypeDependencies(this.#plan.types, type).every((dependency) => this.#defined.has(dependency));
  }

  /** Without quotes, a class that is not defined yet makes `typing` fail inside a generic alias such as `Omittable`. */
  #quoteForwardReference(type: PythonType, annotation: string): string {
    if (this.#isDefined(type)) return annotation;
    return `'${annotation.replace(/\n */g, " ").replace(/[\\']/g, "\\$&")}'`;
  }
}

function appendDocstring(code: string, documentation: string): string {
  const docstring = formatDocstring(documentation);
  return docstring ? `${code}\n${docstring}` : code;
}

const emitResultDecoder = (resultType: string): string => `@staticmethod
def decode_result(value: object) -> rt.Ok[${resultType}] | rt.Invalid:
${indent(`return rt.decode(${resultType}, value)`)}`;

/** Whether null is a value of `type`. */
function isNullable(types: HoistedTypes, type: PythonType): boolean {
  switch (type.kind) {
    case "literals":
      return type.values.includes(null);
    case "alias":
      return isNullable(types, types.followAliases(type));
    case "untaggedUnion":
      return type.variants.some(({ discriminator, reference }) =>
        discriminator.kind === "literal"
          ? discriminator.value === null
          : discriminator.kind === "structural" && isNullable(types, types.resolve(reference)),
      );
    default:
      return type.kind === "any" || type.kind === "null" || type.kind === "nullable";
  }
}

/** Whether `type` has one value, which `Literal` can hold. */
function isConstant(types: HoistedTypes, type: PythonType): boolean {
  if (type.kind === "alias") return isConstant(types, types.followAliases(type));
  if (type.kind === "stringEnum") return !type.reference.isOpen && type.variants.length === 1;
  if (type.kind !== "literals" || type.values.length !== 1) return false;
  const [value] = type.values;
  return typeof value === "string" || typeof value === "boolean" || Number.isSafeInteger(value);
}
