import { Type } from "@sinclair/typebox";
import { TypeCompiler } from "@sinclair/typebox/compiler";

const bounds = ["minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems"];

/** Compiles TypeBox validators for a union and of each member. It supports the keywords that Codex uses. */
export function compileTypeboxChecks({ $defs }, union) {
  const named = new Map();
  function convertReference(pointer) {
    const name = pointer.split("/").at(-1);
    if (!named.has(name)) named.set(name, undefined).set(name, { ...convert($defs[name]), $id: name });
    return Type.Ref(name);
  }

  function convertType(type, schema) {
    const options = Object.fromEntries(bounds.filter((key) => key in schema).map((key) => [key, schema[key]]));
    if (type === "array") return Type.Array(convert(schema.items ?? true), options);
    if (type !== "object") return Type[type[0].toUpperCase() + type.slice(1)](options);
    const { properties = {}, required = [], additionalProperties: rest = true } = schema;
    const fields = Object.entries(properties).map(([key, value]) => [
      key,
      required.includes(key) ? convert(value) : Type.Optional(convert(value)),
    ]);
    return Type.Object(
      Object.fromEntries(fields),
      rest === true ? {} : { additionalProperties: rest && convert(rest) },
    );
  }

  function convert(schema) {
    if (typeof schema === "boolean") return schema ? Type.Unknown() : Type.Never();
    const { $ref, type, allOf = [], anyOf = schema.oneOf } = schema;
    const values = "const" in schema ? [schema.const] : schema.enum;
    const ownTypes = values
      ? values.map((value) => (value === null ? Type.Null() : Type.Literal(value)))
      : [type ?? []].flat().map((each) => convertType(each, schema));
    const parts = [
      $ref && convertReference($ref),
      ownTypes.length > 0 && Type.Union(ownTypes),
      anyOf && Type.Union(anyOf.map(convert)),
    ];
    const all = [...parts.filter(Boolean), ...allOf.map(convert)];
    return all.length === 0 ? Type.Unknown() : Type.Intersect(all);
  }

  const members = $defs[union].oneOf.map((member) => [member.title, convert(member)]);
  const compile = (type) => TypeCompiler.Compile(type, [...named.values()]);
  return {
    whole: compile(Type.Union(members.map(([, type]) => type))),
    byMethod: new Map(members.map(([method, type]) => [method, compile(type)])),
  };
}
