import { kebabCase } from "change-case";
import type { Program } from "../../ir/program.js";
import type { Declaration } from "../hoisting/index.js";
import { splitNames, toPascalIdentifier, toSnakeIdentifier, toTypeIdentifier } from "../identifiers.js";
import { NameAllocator } from "../name-allocator.js";

const keywords = new Set(
  splitNames(`
  abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl
  in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
  typeof unsafe unsized use virtual where while yield`),
);

/** The keywords that cannot be written as raw identifiers. */
const nonRawKeywords = ["crate", "self", "super"];

/** The names that the module `types` uses without a path. */
const namesInScope = new Set(
  splitNames(`
  bool str u8 u16 u32 u64 usize i8 i16 i32 i64 f64 std serde serde_json clippy rustfmt
  Option Some None Result Ok Err String Vec Box Serialize Deserialize Never Unlisted Unrecognized
  WireEnvelope`),
);

/** The variant that holds an unknown variant of an open union. */
export const unknownVariantName = "Unrecognized";

/** Returns a distinct name for each declaration. */
export function allocateTypeNames(declarations: readonly Declaration[]): Map<Declaration, string> {
  const allocator = new NameAllocator({ isReserved: (name) => keywords.has(name) || namesInScope.has(name) });
  return allocator.allocateAll(declarations, ({ path }) => toTypeIdentifier(path));
}

/** Returns a distinct name for each of the variants of one enum. */
export function allocateVariantNames<Variant>(
  variants: readonly Variant[],
  getSourceName: (variant: Variant) => string,
  reservedNames: readonly string[] = [unknownVariantName],
): Map<Variant, string> {
  const isReserved = (name: string) => name === "Self" || reservedNames.includes(name);
  return new NameAllocator({ toIdentifier: toPascalIdentifier, isReserved }).allocateAll(variants, getSourceName);
}

/** Returns a distinct name for each of the fields or functions of one scope. A keyword becomes a raw identifier. */
export function allocateMemberNames<Member>(
  members: readonly Member[],
  getSourceName: (member: Member) => string,
  reservedNames: readonly string[] = [],
): Map<Member, string> {
  const isReserved = (name: string) => nonRawKeywords.includes(name) || reservedNames.includes(name);
  const names = new NameAllocator({ toIdentifier: toSnakeIdentifier, isReserved }).allocateAll(members, getSourceName);
  for (const [member, name] of names) if (keywords.has(name)) names.set(member, `r#${name}`);
  return names;
}

/** Returns the name of the crate. It ends in `protocol`, so that it differs from the name of the engine's own crate. */
export function getCrateName({ name }: Program): string {
  const baseName = kebabCase(name.replace(/[^\w]/g, " "), { locale: false }).replace(/^(?=\d)/, "v");
  return /(^|-)protocol$/.test(baseName) ? baseName : [baseName, "protocol"].filter(Boolean).join("-");
}
