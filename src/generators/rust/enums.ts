import type { TypeReference } from "../../ir/type-reference.js";
import type { UnknownVariant } from "../../ir/unknown-variants.js";
import { getDocumentation } from "../documented.js";
import {
  getVariantData,
  type StringEnumDeclaration,
  type TaggedUnionDeclaration,
  type TaggedVariant,
  type UntaggedUnionDeclaration,
  type UntaggedVariant,
} from "../hoisting/index.js";
import { allocateVariantNames, unknownVariantName } from "./names.js";
import { formatBlock, formatDocComment, formatItem, formatJson, formatString, formatStringSlice } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

/** An enum, and the call of the runtime's macro that maps its variants to JSON. */
export interface EnumParts {
  typeName: string;
  variants: string[];
  macro: "strings" | "tagged" | "choice" | "messages";
  macroInput: string;
  extraDerives?: string[];
}

/** Returns the enum, then the call of its macro. */
export function emitEnum({ typeName, variants, macro, macroInput, extraDerives = [] }: EnumParts): string {
  const derives = ["Debug", "Clone", "PartialEq", ...extraDerives].join(", ");
  const declaration = formatBlock(`#[derive(${derives})]\npub enum ${typeName}`, variants);
  return `${formatItem(declaration)}\n${formatBlock(`${macro}!`, [macroInput])}`;
}

/** Returns the variant that holds an unknown variant as `dataType`. */
export const emitUnknownVariant = (dataType: string): string =>
  `/// A variant that this version of the protocol does not declare.\n${unknownVariantName}(${dataType}),`;

/** The end of a macro's input that names the unknown variant. */
export const unknownVariantClause = ` else ${unknownVariantName}`;

/** Returns the module of the runtime that reads and writes the data of a tagged variant. */
export const getTagCodec = (dataHasTag: boolean): string => (dataHasTag ? "with_tag" : "without_tag");

/** Whether a variant has only its tag, and so needs no struct. */
export const isUnitVariant = ({ body }: TaggedVariant): boolean =>
  !body.isNamed && body.kind === "struct" && body.fields.length === 0 && !body.rest && !body.isClosed;

function emitVariant(name: string, reference: TypeReference, dataType?: string): string {
  return `${formatDocComment(getDocumentation(reference))}${name}${dataType === undefined ? "" : `(${dataType})`},`;
}

/** Returns the enum for an enum of strings. */
export function emitStringEnum(declaration: StringEnumDeclaration, typeName: string): string {
  const variants: string[] = [];
  const macroArms: string[] = [];
  for (const [{ value, reference }, name] of allocateVariantNames(declaration.variants, (variant) => variant.value)) {
    variants.push(emitVariant(name, reference));
    macroArms.push(`${formatString(value)} => ${name},`);
  }
  const { isOpen } = declaration.reference;
  if (isOpen) variants.push(emitUnknownVariant("String"));
  const macroInput = formatBlock(typeName, macroArms) + (isOpen ? unknownVariantClause : "");
  const extraDerives = isOpen ? ["Eq", "Hash"] : ["Eq", "Hash", "Copy"];
  return emitEnum({ typeName, variants, macro: "strings", macroInput, extraDerives });
}

/** Returns the enum for a tagged union. */
export function emitTaggedUnion(
  renderer: RustTypeRenderer,
  declaration: TaggedUnionDeclaration,
  typeName: string,
): string {
  const variants: string[] = [];
  const macroArms: string[] = [];
  for (const [variant, name] of allocateVariantNames(declaration.variants, ({ tagValue }) => tagValue)) {
    const isUnit = isUnitVariant(variant);
    const dataType = isUnit ? undefined : renderer.renderLocalType(variant.body, declaration);
    variants.push(emitVariant(name, variant.reference, dataType));
    const codec = isUnit ? "" : `(${getTagCodec(variant.bodyHasTag)})`;
    macroArms.push(`${formatString(variant.tagValue)} => ${name}${codec},`);
  }
  let macroInput = formatBlock(`${typeName} by ${formatString(declaration.tagProperty)}`, macroArms);
  if (declaration.reference.isOpen) {
    variants.push(emitUnknownVariant("Unrecognized"));
    macroInput += unknownVariantClause;
  }
  return emitEnum({ typeName, variants, macro: "tagged", macroInput });
}

/** The sections of the input of `choice!`, in the order that the macro requires. */
const macroSections = ["strings", "values", "keys", "types"] as const;

interface MacroArm {
  section: (typeof macroSections)[number];
  code: string;
}

function createMacroArm({ discriminator }: UntaggedVariant, name: string): MacroArm {
  if (discriminator.kind === "structural") return { section: "types", code: `${name},` };
  if (discriminator.kind === "externalTag") {
    return { section: "keys", code: `${formatString(discriminator.key)} => ${name},` };
  }
  const { value } = discriminator;
  if (typeof value === "string") return { section: "strings", code: `${formatString(value)} => ${name},` };
  return { section: "values", code: `${formatJson(value)} => ${name},` };
}

/** Returns the runtime's description of each set of values that an open union also accepts. */
function emitUnknownVariantMatchers(unknownVariants: readonly UnknownVariant[]): string[] {
  const matchers = unknownVariants
    .filter((variant) => variant.kind === "literal")
    .map(({ jsonType }) => `Unlisted::Type(${formatString(jsonType)})`);
  const tagged = unknownVariants.findLast((variant) => variant.kind === "internalTag");
  if (tagged) matchers.push(`Unlisted::Tag(${formatString(tagged.property)}, ${formatStringSlice(tagged.known)})`);
  const keyed = unknownVariants.findLast((variant) => variant.kind === "externalTag");
  if (keyed) matchers.push(`Unlisted::Key(${formatStringSlice(keyed.known)})`);
  return matchers;
}

const overlapVariantName = "Several";

/** Returns the enum for a union without a tag. */
export function emitUntaggedUnion(
  renderer: RustTypeRenderer,
  declaration: UntaggedUnionDeclaration,
  typeName: string,
): string {
  const variants: string[] = [];
  const macroArms: MacroArm[] = [];
  const reservedNames = [unknownVariantName, overlapVariantName];
  for (const [variant, name] of allocateVariantNames(declaration.variants, ({ nameHint }) => nameHint, reservedNames)) {
    const data = getVariantData(variant);
    const dataType = data && renderer.renderLocalType(renderer.types.resolve(data), declaration);
    variants.push(emitVariant(name, variant.reference, dataType));
    macroArms.push(createMacroArm(variant, name));
  }
  const sections = macroSections.flatMap((section) => {
    const lines = macroArms.filter((arm) => arm.section === section).map(({ code }) => code);
    return lines.length > 0 ? formatBlock(section, lines) : [];
  });

  let macroInput = formatBlock(typeName, sections);
  if (declaration.hasOverlap) {
    const comment = "/// A value that matches several variants, none of which has all of its fields.";
    variants.push(`${comment}\n${overlapVariantName}(serde_json::Value),`);
    macroInput += ` or ${overlapVariantName}`;
  }
  if (declaration.reference.isOpen) {
    variants.push(emitUnknownVariant("serde_json::Value"));
    macroInput += `${unknownVariantClause} if [${emitUnknownVariantMatchers(declaration.unknownVariants).join(", ")}]`;
  }
  return emitEnum({ typeName, variants, macro: "choice", macroInput });
}
