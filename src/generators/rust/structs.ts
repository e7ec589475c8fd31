import { getDocumentation } from "../documented.js";
import type { StructDeclaration, StructField } from "../hoisting/index.js";
import { allocateMemberNames } from "./names.js";
import { formatBlock, formatDocComment, formatItem, formatString, formatStringSlice } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

/** Whether a struct derives `Default`, as one without required fields does. */
export const hasDefault = ({ fields }: StructDeclaration): boolean => fields.every(({ required }) => !required);

/** Returns the Rust name of each field of a struct. */
export const allocateFieldNames = ({ fields, rest }: StructDeclaration): Map<StructField, string> =>
  allocateMemberNames(fields, ({ name }) => name, rest ? ["rest"] : []);

function emitField(renderer: RustTypeRenderer, owner: StructDeclaration, field: StructField, name: string): string {
  const type = renderer.types.resolve(field.type);
  const options: string[] = [];
  if (name.replace("r#", "") !== field.name) options.push(`rename = ${formatString(field.name)}`);
  if (!field.required) options.push('default, deserialize_with = "present", skip_serializing_if = "Option::is_none"');
  else if (renderer.types.followAliases(type).kind === "nullable") options.push('deserialize_with = "nullable"');

  const comment = formatDocComment(getDocumentation(field.type));
  const attributes = options.map((option) => `#[serde(${option})]\n`).join("");
  const valueType = renderer.renderLocalType(type, owner);
  return `${comment}${attributes}pub ${name}: ${field.required ? valueType : `Option<${valueType}>`},`;
}

/** Returns a struct, and the call of `record!` that implements serde's traits for it. */
export function emitStruct(renderer: RustTypeRenderer, declaration: StructDeclaration, typeName: string): string {
  const fields: string[] = [];
  const macroArguments = [typeName];
  for (const [field, name] of allocateFieldNames(declaration)) {
    fields.push(emitField(renderer, declaration, field, name));
    const { excludedStrings } = field;
    if (excludedStrings.length > 0) macroArguments.push(`${name} is not ${formatStringSlice(excludedStrings)}`);
  }
  if (declaration.rest) {
    const mapType = renderer.renderLocalType({ kind: "map", values: declaration.rest });
    fields.push(`#[serde(flatten)]\npub rest: ${mapType},`);
  }
  const header = `#[derive(Debug, Clone, ${hasDefault(declaration) ? "Default, " : ""}PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self"${declaration.isClosed ? ", deny_unknown_fields" : ""})]
pub struct ${typeName}`;
  return `${formatItem(formatBlock(header, fields))}\n${formatItem(`record!(${macroArguments.join(", ")});`)}`;
}
