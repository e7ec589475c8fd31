import type { TypeReference } from "../../ir/type-reference.js";
import { getDocumentation } from "../documented.js";
import {
  type Declaration,
  type HoistedTypes,
  isDeclaration,
  type ResolvedType,
  type StringEnumDeclaration,
  type StructDeclaration,
  type StructField,
  type TaggedUnionDeclaration,
  type UntaggedUnionDeclaration,
} from "../hoisting/index.js";
import {
  type AliasStatement,
  type Attribute,
  type ClassStatement,
  createConstantAttribute,
  type PythonDeclaration,
  type PythonType,
  type Statement,
  type SyntheticDeclaration,
} from "./statements.js";
import { formatDocumentation, joinParagraphs } from "./syntax.js";

const anyString: PythonType = { kind: "jsonType", jsonType: "string" };

const describeType = (reference: TypeReference): string => formatDocumentation(getDocumentation(reference));

/** Declares `statement` under the name for `path`. */
export function declareStatement(path: string[], statement: Statement): SyntheticDeclaration {
  return { kind: "synthetic", path, isNamed: false, statement };
}

/** Turns declarations into classes and aliases. Each variant of a union gets a class, so that `match` can select it. */
export class StatementBuilder {
  readonly #statements = new Map<Declaration, Statement>();
  /** The anonymous bodies of externally tagged variants. The class of the variant takes their path. */
  readonly #variantBodies = new Set<PythonDeclaration>();

  constructor(readonly types: HoistedTypes) {}

  getStatement(declaration: PythonDeclaration): Statement {
    if (declaration.kind === "synthetic") return declaration.statement;
    return this.#statements.getOrInsertComputed(declaration, () => this.#createStatement(declaration));
  }

  /** Returns the path that `declaration` is named after. It is final once all statements are built. */
  getPath(declaration: PythonDeclaration): string[] {
    return this.#variantBodies.has(declaration) ? [...declaration.path, "value"] : declaration.path;
  }

  createClass({ fields, rest, isClosed }: StructDeclaration, documentation: string): ClassStatement {
    const attributes = fields.map((field) => ({
      wireName: field.name,
      type: this.#getFieldType(field),
      isRequired: field.required,
      documentation: describeType(field.type),
      isSecret: field.type.getAnnotation("secret") === true,
    }));
    return { kind: "class", documentation, attributes, rest: rest && this.types.resolve(rest), isClosed };
  }

  /** Returns a class with `tag` and the fields of `body`, if that is a struct. A declared struct becomes the base class. */
  createTaggedClass(body: ResolvedType, tag: Attribute, documentation: string): ClassStatement | undefined {
    const struct = this.types.followAliases(body);
    if (struct.kind !== "struct") return undefined;
    if (struct.isNamed) return { kind: "class", documentation, base: struct, attributes: [tag] };
    const statement = this.createClass(struct, documentation);
    const otherAttributes = statement.attributes.filter(({ wireName }) => wireName !== tag.wireName);
    return { ...statement, attributes: [tag, ...otherAttributes] };
  }

  /** An anonymous constant is written as a literal, which is clearer than a generated name. */
  #getFieldType(field: StructField): PythonType {
    const type = this.types.resolve(field.type);
    if (field.excludedStrings.length > 0) return { kind: "unknownTag", known: field.excludedStrings, baseType: type };
    if (type.kind !== "stringEnum" && type.kind !== "untaggedUnion") return type;
    if (type.isNamed || type.reference.isOpen || type.variants.length !== 1) return type;
    if (type.kind === "stringEnum") return { kind: "literals", values: [type.variants[0]!.value] };
    const { discriminator } = type.variants[0]!;
    return discriminator.kind === "literal" ? { kind: "literals", values: [discriminator.value] } : type;
  }

  #createStatement(declaration: Declaration): Statement {
    const documentation = describeType(declaration.reference);
    switch (declaration.kind) {
      case "alias":
        return { kind: "alias", documentation, members: [this.types.resolve(declaration.reference)] };
      case "struct":
        return this.createClass(declaration, documentation);
      case "stringEnum":
        return createStringEnumAlias(declaration, documentation);
      case "taggedUnion": {
        const members = this.#getTaggedMembers(declaration);
        return { kind: "alias", documentation, members, tagProperty: declaration.tagProperty };
      }
      case "untaggedUnion":
        return { kind: "alias", documentation, members: this.#getUntaggedMembers(declaration) };
    }
  }

  #getTaggedMembers(union: TaggedUnionDeclaration): PythonType[] {
    const { path, tagProperty } = union;
    const members = union.variants.map(({ tagValue, body, bodyHasTag, reference }): PythonType => {
      if (bodyHasTag) return body;
      const tag = createConstantAttribute(tagProperty, tagValue);
      return declareStatement([...path, tagValue], this.createTaggedClass(body, tag, describeType(reference))!);
    });
    if (union.reference.isOpen) members.push(declareUnknownVariant(path, tagProperty, anyString));
    return members;
  }

  #getUntaggedMembers(union: UntaggedUnionDeclaration): PythonType[] {
    const values = union.variants.flatMap(({ discriminator }) =>
      discriminator.kind === "literal" ? [discriminator.value] : [],
    );
    const members: PythonType[] = values.length > 0 ? [{ kind: "literals", values }] : [];
    for (const { discriminator, reference } of union.variants) {
      if (discriminator.kind === "structural") members.push(this.types.resolve(reference));
      if (discriminator.kind !== "externalTag") continue;
      const body = this.types.resolve(discriminator.body);
      if (isDeclaration(body) && !body.isNamed) this.#variantBodies.add(body);
      const attributes = [{ wireName: discriminator.key, type: body, isRequired: true }];
      const statement = { kind: "class", documentation: describeType(reference), attributes, isClosed: true } as const;
      members.push(declareStatement([...union.path, discriminator.key], statement));
    }
    return [...members, ...getUnknownMembers(union)];
  }
}

function createStringEnumAlias({ variants, reference }: StringEnumDeclaration, documentation: string): AliasStatement {
  const valueDescriptions = variants.flatMap((variant) => {
    const description = describeType(variant.reference);
    return description ? `- \`${variant.value}\`: ${description}` : [];
  });
  const members: PythonType[] = [{ kind: "literals", values: variants.map(({ value }) => value) }];
  if (reference.isOpen) members.push(anyString);
  return { kind: "alias", documentation: joinParagraphs(documentation, valueDescriptions.join("\n")), members };
}

function declareUnknownVariant(unionPath: string[], tagProperty: string, tagType: PythonType): SyntheticDeclaration {
  const documentation = "A variant that this version does not declare. Its other keys are in `model_extra`.";
  const attributes = [{ wireName: tagProperty, type: tagType, isRequired: true }];
  return declareStatement([...unionPath, "unrecognized"], { kind: "class", documentation, attributes });
}

/** Returns the types of the values that an open union accepts beside its variants. */
function getUnknownMembers({ unknownVariants, path }: UntaggedUnionDeclaration): PythonType[] {
  const members: PythonType[] = [];
  const tagged = unknownVariants.findLast((variant) => variant.kind === "internalTag");
  if (tagged) members.push(declareUnknownVariant(path, tagged.property, { kind: "unknownTag", known: tagged.known }));
  const keyed = unknownVariants.findLast((variant) => variant.kind === "externalTag");
  if (keyed) members.push({ kind: "unknownKey", known: keyed.known });
  for (const variant of unknownVariants) {
    if (variant.kind === "literal") members.push({ kind: "jsonType", jsonType: variant.jsonType });
  }
  return members;
}
