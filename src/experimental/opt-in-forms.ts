import { getAlternatives } from "../ir/alternatives.js";
import { type Dispatch, findDispatch } from "../ir/classify-unions.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { LeafType, NumberType, ObjectType } from "../ir/types.js";
import { getJsonType, type JsonType } from "../json-schema/json.js";
import type { Form } from "../runtime/forms.js";
import { NamedTable, omitDefaults } from "../validation/named-table.js";

/**
 * Builds the `forms` of an opt-in table, which describe the members of a union in just enough detail to identify the
 * member of a value. In each method, `name` is the table key for a type that has no declared name.
 */
export class FormTable extends NamedTable<Form[]> {
  /** Returns the forms of each of `members`. */
  getMemberForms(members: readonly TypeReference[], name: string): Form[][] {
    const dispatches = findDispatch(members);
    return members.map((member, index) => {
      const memberName = `${name}|${index}`;
      if (!dispatches) return this.#createForms(member, memberName);
      return [...dispatches].flatMap(([type, dispatch]) =>
        this.#createDispatchForms(type, dispatch, index, memberName),
      );
    });
  }

  /** In a disjoint union, the forms of a member need only its discriminator. */
  #createDispatchForms(type: JsonType, dispatch: Dispatch, memberIndex: number, name: string): Form[] {
    if (dispatch.kind === "jsonType") return dispatch.memberIndex === memberIndex ? [{ type }] : [];
    const values = dispatch.cases.filter(([, index]) => index === memberIndex).map(([value]) => value);
    if (values.length === 0) return [];
    if (dispatch.kind === "literal") return [{ values }];
    if (dispatch.kind === "externalTag") return values.map((key) => ({ type, required: [key as string] }));
    const tagFormName = this.getName(values, name, () => [{ values }]);
    return [{ type, required: [dispatch.property], fields: { [dispatch.property]: tagFormName } }];
  }

  #createForms(reference: TypeReference, name: string): Form[] {
    return getAlternatives(reference).flatMap(({ type }) => this.#createLeafForms(type, name).map(omitDefaults));
  }

  /** Adds the forms of `reference` to the table, and returns their key. */
  #addForms(reference: TypeReference, name: string): string {
    const isOpenUnion = reference.isOpen && reference.target.kind !== "enum";
    const unknownForms = isOpenUnion ? [{ type: "object" }, { type: "string" }] : [];
    return this.getName(reference.target, reference.declarationName ?? name, (key) => [
      ...this.#createForms(reference, key),
      ...unknownForms,
    ]);
  }

  #createLeafForms(type: LeafType, name: string): Form[] {
    switch (type.kind) {
      case "never":
        return [];
      case "any":
        return [{}];
      case "enum": {
        const openJsonTypes = new Set(type.isOpen ? type.values.map(getJsonType) : []);
        return [{ values: type.values }, ...Array.from(openJsonTypes, (jsonType) => ({ type: jsonType }))];
      }
      case "string":
        return [{ type: "string", min: type.minLength, max: type.maxLength, patterns: type.patterns }];
      case "number":
        return [createNumberForm(type)];
      case "array": {
        const prefix = type.prefix.map((item, index) => this.#addForms(item, `${name}[${index}]`));
        const rest = this.#addForms(type.items, `${name}[]`);
        return [{ type: "array", min: type.minItems, max: type.maxItems, prefix, rest }];
      }
      case "object":
        return [this.#createObjectForm(type, name)];
      default:
        return [{ type: type.kind }];
    }
  }

  #createObjectForm(type: ObjectType, name: string): Form {
    const fields = [...type.fields.values()];
    const entries = fields.map((field) => [field.name, this.#addForms(field.type, `${name}.${field.name}`)]);
    const required = fields.filter((field) => field.required).map((field) => field.name);
    const form: Form = { type: "object", required, fields: Object.fromEntries(entries) };
    if (type.rest && type.patterns.length === 0) form.rest = this.#addForms(type.rest, `${name}.*`);
    return form;
  }
}

function createNumberForm({ lower, upper, integer, multiples }: NumberType): Form {
  return {
    type: "number",
    min: lower.value,
    max: upper.value,
    except: [lower, upper].filter(({ exclusive }) => exclusive).map(({ value }) => value),
    multiples: integer ? [1, ...multiples] : multiples,
  };
}
