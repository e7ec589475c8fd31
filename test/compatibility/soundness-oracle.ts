import { Ajv2020 } from "ajv/dist/2020.js";
import { mapChildren, parseReferenceName } from "../../src/json-schema/schema.js";
import { expandOpenKeyword } from "../../src/validation/standard-schema.js";

// Each declared type is compiled separately and cached by its text, so that an edit recompiles only the edited type.
const ajv = new Ajv2020({
  strict: false,
  validateSchema: false,
  validateFormats: false,
  messages: false,
  passContext: true,
  code: { optimize: false },
}).addKeyword({
  keyword: "typeName",
  errors: false,
  validate(this: { isValid(name, value): boolean }, name, value) {
    return this.isValid(name, value);
  },
});
const validatorsByText = new Map();

/** Returns a test, with plain Ajv, of whether a value is a `Root`. Only a reader accepts unknown variants. */
export function createOracle(graph, role: "reader" | "writer") {
  function toAjvSchema(schema) {
    if (typeof schema === "boolean") return schema;
    const expanded = expandOpenKeyword(graph, role === "reader" ? schema : { ...schema, open: false });
    const { $ref, uniqueItems, ...keywords } = mapChildren(expanded, toAjvSchema);
    // If `items` is a scalar type, Ajv does not compare the objects in `prefixItems`.
    if (uniqueItems) keywords.allOf = [...(keywords.allOf ?? []), { uniqueItems }];
    const [, unsigned, bits = "64"] = /^(u?)int(\d+)?$/.exec(keywords.format ?? "") ?? [];
    if (unsigned !== undefined) {
      const [minimum, limit] = unsigned ? [0, 2 ** +bits] : [-(2 ** (+bits - 1)), 2 ** (+bits - 1)];
      keywords.allOf = [...(keywords.allOf ?? []), { minimum, maximum: limit - 1 }];
    }
    return $ref ? { ...keywords, typeName: parseReferenceName($ref) } : keywords;
  }
  function compileType(name) {
    const schema = toAjvSchema(graph.getSchema(name));
    return validatorsByText.getOrInsertComputed(JSON.stringify(schema), () => ajv.compile(schema));
  }

  const validatorsByName = new Map();
  const context = {
    isValid: (name, value) => validatorsByName.getOrInsertComputed(name, compileType).call(context, value),
  };
  return (value): boolean => context.isValid("Root", value);
}
