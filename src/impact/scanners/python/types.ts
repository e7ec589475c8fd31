import type { SgNode } from "@ast-grep/napi";
import type { ClassDefinition, Definition, Module, NameResolver } from "./names.js";
import { unwrapNode, parseGeneric, getKind, getLastName, getChildren, getStringValue } from "./syntax.js";

/** A type with its aliases and unions flattened. */
export interface Type {
  classes: Definition[];
  literals: string[];
  /** The ids of every name that was resolved while flattening. */
  visitedIds: Set<string>;
}

/** Creates a type with no classes and no literals. */
export const createEmptyType = (): Type => ({ classes: [], literals: [], visitedIds: new Set() });

/** Adds what an annotation allows to `type`. */
export function readType(
  names: NameResolver,
  module: Module,
  annotation: SgNode | undefined,
  type = createEmptyType(),
): Type {
  if (!annotation) return type;
  const node = unwrapNode(annotation);
  const generic = parseGeneric(node);
  const quoted = getStringValue(node);
  const readAll = (items: SgNode[]): void => items.forEach((item) => readType(names, module, item, type));
  if (["binary_operator", "union_type", "tuple"].includes(getKind(node))) readAll(getChildren(node));
  else if (quoted !== undefined) {
    for (const name of quoted.replaceAll(/[\w.]*\b(Optional|Union)\[|[\]\s]/g, "").split(/[|,]/)) {
      expandDefinition(names, names.resolve(module, node, name), type);
    }
  } else if (!generic) expandDefinition(names, names.resolve(module, node), type);
  else {
    const head = names.resolve(module, generic.head);
    const name = head?.name ?? getLastName(generic.head);
    if (name === "Literal") {
      for (const item of generic.items) {
        const value = getConstantValue(names, module, item);
        if (value === undefined) readAll([item]);
        else type.literals.push(value);
      }
    } else if (name === "Union" || name === "Optional") readAll(generic.items);
    else if (/^(Annotated|Final|ClassVar|Required|ReadOnly|Mapped)$/.test(name)) readAll(generic.items.slice(0, 1));
    else expandDefinition(names, head, type);
  }
  return type;
}

/** Adds the classes and literals that `definition` denotes to `type`. */
export function expandDefinition(
  names: NameResolver,
  definition: Definition | undefined,
  type = createEmptyType(),
): Type {
  if (!definition || type.visitedIds.has(definition.id)) return type;
  type.visitedIds.add(definition.id);
  if (definition.kind === "value") return readType(names, definition.module, definition.value, type);
  const root = definition.kind === "class" && getRootModelType(names, definition);
  if (root) return readType(names, definition.module, root, type);
  type.classes.push(definition);
  return type;
}

/** The type that a pydantic root model wraps. */
function getRootModelType(names: NameResolver, { module, node }: ClassDefinition): SgNode | undefined {
  const fields = names.getScope(module, node).names;
  const base = getChildren(node.field("superclasses")).find((item) => /^[\w.]*RootModel\b/.test(item.text()));
  const field = fields.get(base ? "root" : "__root__");
  return (field?.kind === "value" ? field.annotation : undefined) ?? (base && parseGeneric(base)?.items[0]);
}

/** Returns the string value of a literal, a constant or an enum member. */
export function getConstantValue(names: NameResolver, module: Module, node: SgNode): string | undefined {
  const literal = getStringValue(node);
  if (literal !== undefined) return literal;
  const definition = names.resolve(module, node, node.text().replace(/\.value$/, ""));
  return definition?.kind === "value" ? getStringValue(definition.value) : undefined;
}

/** Returns `definition` followed by all its base classes. */
export function getClassHierarchy(names: NameResolver, definition: Definition, found: Definition[] = []): Definition[] {
  if (found.some(({ id }) => id === definition.id)) return found;
  found.push(definition);
  if (definition.kind !== "class") return found;
  for (const item of getChildren(definition.node.field("superclasses"))) {
    const base = names.resolve(definition.module, parseGeneric(item)?.head ?? item);
    if (base) getClassHierarchy(names, base, found);
  }
  return found;
}

/** An attribute of a class. */
export type Field = Extract<Definition, { kind: "value" }>;

/** Returns the attributes of a class, its own before inherited ones, without methods. */
export function getFields(names: NameResolver, definition: Definition): Field[] {
  const fields = new Map<string, Field>();
  for (const owner of getClassHierarchy(names, definition)) {
    if (owner.kind !== "class") continue;
    for (const name of names.getScope(owner.module, owner.node).names.keys()) {
      const field = names.resolveAttribute(owner, name);
      const isField = field?.kind === "value" && (field.annotation ?? field.value);
      if (isField && !fields.has(name) && !/^(_|model_config$)/.test(name)) fields.set(name, field);
    }
  }
  return [...fields.values()];
}

/** Adds the annotated type of `field` to `type`. */
export const getFieldType = (names: NameResolver, field: Field, type = createEmptyType()): Type =>
  readType(names, field.module, field.annotation, type);

/** Tests whether `definition` derives from a class of the `enum` module. */
export const isEnum = (names: NameResolver, definition: Definition): boolean =>
  getClassHierarchy(names, definition).some((base) => base.kind === "external" && base.id.startsWith("enum."));
