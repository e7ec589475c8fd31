import type { DeclaredMember, DeclaredUnion, UnionQuery } from "../../scan.js";
import type { Definition, NameResolver } from "./names.js";
import { findByKind, getStringValue } from "./syntax.js";
import {
  getConstantValue,
  expandDefinition,
  type Field,
  getFields,
  isEnum,
  getClassHierarchy,
  getFieldType,
} from "./types.js";

/** A member of a Python union. */
export interface Member extends DeclaredMember {
  /** The id of its class or enum constant. A `Literal` string has none. */
  id?: string;
  /** The id of its payload class, if no other member has the same one. */
  payloadId?: string | undefined;
  /** The ids of its base classes, except those common to all members. */
  bases?: string[];
  /** The tag values that identify it. */
  values: string[];
}

/** A Python union with the data that identifies its members in code. */
export interface Union {
  declared: DeclaredUnion;
  query: UnionQuery;
  /** Absent when no file declares or imports it. */
  definition?: Definition;
  members: Member[];
  /** The discriminator field. Enums and `Literal` unions have none. */
  tag?: string | undefined;
}

/** The usual names of a discriminator field. */
export const COMMON_TAG_FIELDS = ["type", "method", "kind"];

/** Every union with the name: those the files declare, and those they import from elsewhere. */
export function findUnions(names: NameResolver, query: UnionQuery): Union[] {
  const definitions = new Map<string, Definition>();
  for (const module of names.modules.filter(({ text }) => text.includes(query.name))) {
    const mentions = module.root.findAll({
      rule: { kind: "identifier", regex: `^${query.name.replaceAll(/\W/g, ".")}$` },
    });
    const referenced = mentions.map((node) => {
      const qualified = ["attribute", "member_type"].includes(String(node.parent()?.kind())) && node.prev();
      return names.resolve(module, qualified ? node.parent()! : node);
    });
    const imported = [...names.getScope(module).names].flatMap(([alias, binding]) =>
      binding.kind === "import" && binding.name === query.name ? [names.lookUp(module, alias)] : [],
    );
    for (const found of [...referenced, ...imported]) {
      if (found?.name === query.name)
        definitions.set(found.kind === "external" ? getPackageName(found) : found.id, found);
    }
  }
  const unions = [...definitions.values()].flatMap((definition) => readUnion(names, query, definition) ?? []);
  if (unions.length > 0 || !query.members) return unions;
  return [createUndeclaredUnion(query, query.name)];
}

/** Returns the top-level package of an external definition. */
export const getPackageName = (definition: Definition): string => definition.id.split(".")[0]!;

function createUndeclaredUnion(query: UnionQuery, origin: string): Union {
  const members = (query.members ?? []).map((name) => ({ name, values: [name] }));
  return { declared: { name: query.name, origin, members: [] }, query, members, tag: query.tag };
}

function readUnion(names: NameResolver, query: UnionQuery, definition: Definition): Union | undefined {
  if (definition.kind === "external") {
    return { ...createUndeclaredUnion(query, definition.id.slice(0, -query.name.length - 1) || "."), definition };
  }
  const { classes, literals } = expandDefinition(names, definition);
  const isBase = classes[0]?.id === definition.id && !isEnum(names, definition);
  const options = isBase ? findSubclasses(names, definition) : classes;
  const enums = options.filter((option) => isEnum(names, option));
  const { tag, members: records } = readClasses(
    names,
    query,
    options.filter((option) => !enums.includes(option)),
  );
  const constants = enums.flatMap((option) => getFields(names, option)).filter((field) => field.value);
  const members: Member[] = [
    ...records,
    ...constants.map(({ id, name, value }) => ({
      id,
      name,
      wireName: getStringValue(value),
      values: [getStringValue(value) ?? name.toLowerCase()],
    })),
    ...literals.map((name) => ({ name, values: [name] })),
  ];
  if (members.length === 0) return undefined;
  const declared = members.map(({ name, wireName, payload }) => ({ name, wireName, payload }));
  return {
    declared: { name: query.name, origin: definition.module.file, members: declared },
    query,
    definition,
    members,
    tag,
  };
}

function findSubclasses(names: NameResolver, base: Definition): Definition[] {
  return names.modules
    .flatMap((module) =>
      findByKind(module.root, "class_definition").flatMap(
        (node) => names.resolve(module, node, node.field("name")?.text()) ?? [],
      ),
    )
    .filter((option) => getClassHierarchy(names, option).findIndex(({ id }) => id === base.id) > 0);
}

/** Returns the `Literal` values of `field` or, for a common tag field, its default value. */
export function getTagValues(names: NameResolver, field: Field): string[] {
  const { literals } = getFieldType(names, field);
  if (literals.length > 0 || !field.value || !COMMON_TAG_FIELDS.includes(field.name)) return literals;
  const value = getConstantValue(names, field.module, field.value);
  return value ? [value] : [];
}

function readClasses(names: NameResolver, query: UnionQuery, classes: Definition[]): Pick<Union, "tag" | "members"> {
  const fields = classes.map((option) => getFields(names, option));
  // The tag is the field that discriminates the most members.
  const spread = new Map<string, Set<string>>();
  for (const field of fields.flat()) {
    const [value] = getTagValues(names, field);
    if (value !== undefined) spread.set(field.name, (spread.get(field.name) ?? new Set<string>()).add(value));
  }
  const score = (name: string): number =>
    spread.get(name)!.size + (name === query.tag || COMMON_TAG_FIELDS.includes(name) ? 0.5 : 0);
  const tag = [...spread.keys()].toSorted((a, b) => score(b) - score(a))[0] ?? query.tag;

  const isCommon = (base: string): boolean =>
    classes.every(({ id }) => id !== base) && lineages.every((other) => other.includes(base));
  const lineages = classes.map((option) =>
    getClassHierarchy(names, option).flatMap(({ id, kind }) => (kind === "class" ? id : [])),
  );
  const members = classes.map(({ id, name }, index): Member => {
    const tagField = fields[index]!.find((field) => field.name === tag);
    const values = tagField ? getTagValues(names, tagField) : [];
    const rest = fields[index]!.filter((field) => field !== tagField);
    const envelope = rest.find((field) => /^(params|payload|data)$/.test(field.name));
    const [carried, another] = envelope ? getFieldType(names, envelope).classes : [];
    const payload = carried?.kind === "class" && !another ? carried : undefined;
    const carries = (payload ? getFields(names, payload) : rest).map((field) => field.name);
    const bases = lineages[index]!.filter((base) => !isCommon(base));
    return { id, name, bases, values, wireName: values[0], payloadId: payload?.id, payload: carries };
  });
  const isShared = ({ payloadId }: Member): boolean =>
    members.filter((other) => other.payloadId === payloadId).length > 1;
  return { tag, members: members.map((member) => (isShared(member) ? { ...member, payloadId: undefined } : member)) };
}
