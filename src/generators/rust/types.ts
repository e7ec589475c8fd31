import { getDocumentation } from "../documented.js";
import type { AliasDeclaration, Declaration } from "../hoisting/index.js";
import { emitStringEnum, emitTaggedUnion, emitUntaggedUnion, isUnitVariant } from "./enums.js";
import { emitStruct } from "./structs.js";
import { allowUnusedImports, createWriter, formatDocComment, formatItem } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

const header = `//! The types of the protocol. An anonymous type is named after the path that leads to it.
${allowUnusedImports}

use serde::{Deserialize, Serialize};

use crate::runtime::choices::{Unlisted, choice};
pub use crate::runtime::records::Never;
use crate::runtime::records::{nullable, present, record};
use crate::runtime::strings::strings;
use crate::runtime::tagged::{Unrecognized, tagged};`;

function emitAlias(renderer: RustTypeRenderer, alias: AliasDeclaration, typeName: string): string {
  const type = renderer.renderLocalType(renderer.types.resolve(alias.reference), alias);
  if (!renderer.isRecursiveAlias(alias)) return formatItem(`pub type ${typeName} = ${type};`);
  const attributes = "#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]\n#[serde(transparent)]";
  return formatItem(`${attributes}\npub struct ${typeName}(pub ${type});`);
}

function emitDeclaration(renderer: RustTypeRenderer, declaration: Declaration): string {
  const typeName = renderer.getTypeName(declaration);
  switch (declaration.kind) {
    case "alias":
      return emitAlias(renderer, declaration, typeName);
    case "struct":
      return emitStruct(renderer, declaration, typeName);
    case "stringEnum":
      return emitStringEnum(declaration, typeName);
    case "taggedUnion":
      return emitTaggedUnion(renderer, declaration, typeName);
    case "untaggedUnion":
      return emitUntaggedUnion(renderer, declaration, typeName);
  }
}

/** Returns `types.rs`: each declaration in the order of the names, then the envelope. */
export function emitTypesModule(renderer: RustTypeRenderer): string {
  const { declarations, envelope } = renderer.types;
  const variants = declarations.flatMap((declaration) =>
    declaration.kind === "taggedUnion" ? declaration.variants : [],
  );
  const unitVariantBodies = new Set(variants.filter(isUnitVariant).map(({ body }) => body));
  const sortedDeclarations = declarations
    .filter((declaration) => !unitVariantBodies.has(declaration))
    .toSorted((left, right) => (renderer.getTypeName(left) < renderer.getTypeName(right) ? -1 : 1));

  const writer = createWriter(header);
  for (const declaration of sortedDeclarations) {
    const comment = formatDocComment(getDocumentation(declaration.reference));
    writer.writeSection(comment + emitDeclaration(renderer, declaration));
  }
  writer.writeSection("/// The members of a frame other than `method` and `params`.");
  writer.writeLine(emitStruct(renderer, envelope, "WireEnvelope"));
  return writer.toString();
}
