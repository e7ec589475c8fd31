import type { SgNode } from "@ast-grep/napi";
import type { Module, NameResolver } from "./names.js";
import { getArguments, unwrapNode, parseGeneric, getKind, getLastName, getChildren, getStringValue } from "./syntax.js";
import { createEmptyType, expandDefinition, getFields, readType, type Type, getFieldType } from "./types.js";

/** The value that a check tests. `event.item["type"]` has the root `event` and the field path `item`, `type`. */
export interface Scrutinee {
  root: SgNode;
  fieldPath: string[];
}

/** Returns the scrutinee for the field `step` of a scrutinee. */
export const appendField = ({ root, fieldPath }: Scrutinee, step: string): Scrutinee => ({
  root,
  fieldPath: [...fieldPath, step],
});

/** Reads `expression` as a scrutinee, and resolves local aliases such as `kind = event.type`. */
export function readScrutinee(
  names: NameResolver,
  module: Module,
  expression: SgNode,
  seen = new Set<string>(),
): Scrutinee {
  const node = unwrapNode(expression);
  const kind = getKind(node);
  const from = (owner: SgNode | null | undefined, step?: string): Scrutinee =>
    owner && step !== undefined
      ? appendField(readScrutinee(names, module, owner, seen), step)
      : { root: node, fieldPath: [] };
  if (kind === "named_expression") return readScrutinee(names, module, node.field("value")!, seen);
  if (kind === "attribute") return from(node.field("object"), getLastName(node));
  if (kind === "subscript") return from(node.field("value"), getStringValue(getChildren(node)[1]));
  if (kind === "call") {
    const callee = node.field("function");
    const [first, second] = getArguments(node);
    if (callee?.text() === "type") return from(first, "__class__");
    if (callee?.text() === "getattr") return from(first, getStringValue(second));
    if (getLastName(callee) === "get") return from(callee?.field("object"), getStringValue(first));
  }
  const local = kind === "identifier" ? names.resolve(module, node) : undefined;
  if (local?.kind === "value" && local.module === module && local.value && !seen.has(local.id)) {
    const source = readScrutinee(names, module, local.value, seen.add(local.id));
    if (source.fieldPath.length > 0 && (!local.annotation || local.annotation.text().startsWith("str"))) return source;
  }
  return { root: node, fieldPath: [] };
}

/** Returns the annotated type of a scrutinee, which is empty without an annotation. */
export function getScrutineeType(names: NameResolver, module: Module, { root, fieldPath }: Scrutinee): Type {
  return fieldPath.reduce(
    (owner, step) => {
      const fields = owner.classes.flatMap((option) => getFields(names, option)).filter((field) => field.name === step);
      // Root models are flattened already.
      if (fields.length === 0 && /^(root|__root__|__class__|value)$/.test(step)) return owner;
      return fields.reduce((type, field) => getFieldType(names, field, type), createEmptyType());
    },
    getRootType(names, module, root),
  );
}

function getRootType(names: NameResolver, module: Module, root: SgNode): Type {
  if (root.text() === "self") {
    const owner = root.ancestors().find((node) => getKind(node) === "class_definition");
    return expandDefinition(names, owner && names.resolve(module, owner, owner.field("name")?.text()));
  }
  const definition = names.resolve(module, root);
  if (getKind(root) === "dotted_name") return expandDefinition(names, definition);
  if (definition?.kind !== "value") return createEmptyType();
  const narrowed = findNarrowingClass(root);
  if (narrowed) return readType(names, module, narrowed);
  if (definition.annotation) return readType(names, definition.module, definition.annotation);
  const list = definition.elementOf && names.resolve(definition.module, definition.elementOf);
  if (list?.kind === "value" && list.annotation) {
    return readType(names, list.module, parseGeneric(unwrapNode(list.annotation))?.items[0]);
  }
  const callee = getKind(definition.value) === "call" ? definition.value?.field("function") : undefined;
  const constructed =
    callee && names.resolve(definition.module, callee, callee.text().replace(/\.(model_validate|parse_)\w*$/, ""));
  return constructed?.kind === "class" || /^[A-Z]/.test(constructed?.name ?? "")
    ? expandDefinition(names, constructed ?? undefined)
    : createEmptyType();
}

/** The class in an `if isinstance(name, Class):` whose body holds the name. */
function findNarrowingClass(name: SgNode): SgNode | undefined {
  for (const block of name.ancestors().filter((node) => getKind(node) === "block")) {
    const condition = block.parent()?.field("condition");
    if (getKind(condition) !== "call" || condition?.field("function")?.text() !== "isinstance") continue;
    const [scrutinee, type] = getArguments(condition);
    if (scrutinee?.text() === name.text()) return type;
  }
  return undefined;
}
