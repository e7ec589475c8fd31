import { messageGroups, type Program, type Side } from "../../ir/program.js";
import { splitNames, toSnakeIdentifier } from "../identifiers.js";
import { builtins } from "./builtins.js";

const keywords = splitNames(`
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`);

/** The names that annotations and class bodies use, which neither a type nor an attribute may shadow. */
const namesInScope = splitNames("bool dict float int list object staticmethod str tuple rt");

/** The names that the package exports from its runtime, by module. */
export const runtimeExports = {
  decoding: ["Decoded", "Fault", "Invalid", "Ok", "RequestFor", "Unknown", "decode"],
  model: ["encode"],
  routes: ["GlobalRoute", "InvalidRoute", "ScopedRoute"],
};

/** Returns the name of the function that decodes the union of messages `typeName`. */
export const getDecoderName = (typeName: string): string => `decode_${toSnakeIdentifier(typeName)}`;

/** Returns the name of the function that decodes the results of the requests that `sender` sends. */
export const getResultDecoderName = (sender: Side): string => `decode_${sender}_result`;

const packageMembers = [
  ...splitNames("Annotated Any ClassVar Literal TypeAlias cast Route Tag has_tag route_of WireEnvelope"),
  ...splitNames("decoders models routing runtime tags"),
  ...Object.values(runtimeExports).flat(),
  ...Object.values(messageGroups).flatMap(({ typeName, from }) => [
    typeName,
    getDecoderName(typeName),
    getResultDecoderName(from),
  ]),
];

/** The members of pydantic's BaseModel, of its metaclass and of a request. */
const inheritedMembers = splitNames(`
  construct copy from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs validate mro register
  model_computed_fields model_config model_construct model_copy model_dump model_dump_json model_extra model_fields
  model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild model_validate
  model_validate_json model_validate_strings decode_result`);

/** The names that no type can have. */
export const reservedTypeNames: ReadonlySet<string> = new Set([
  ...keywords,
  ...namesInScope,
  ...splitNames(builtins),
  ...packageMembers,
]);

/** The names that no attribute can have. */
export const reservedAttributeNames: ReadonlySet<string> = new Set([...keywords, ...namesInScope, ...inheritedMembers]);

/** A package with one of these names would conflict with a module that most programs import. */
const commonModules = splitNames(`
  abc ast asyncio code collections dataclasses email enum functools html http io json logging math os pydantic pytest queue
  random re select signal socket string sys test tests time token trace types typing`);

/** Returns the name to import. It is ASCII, because it also names the distribution. */
export function getPackageName({ name }: Program): string {
  const asciiName = name.normalize("NFKD").replace(/[^ -~]/g, "");
  const baseName = toSnakeIdentifier(asciiName).replace(/_+$/, "");
  return keywords.includes(baseName) || commonModules.includes(baseName) ? `${baseName}_protocol` : baseName;
}
