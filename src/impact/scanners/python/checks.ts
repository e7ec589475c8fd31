import type { SgNode } from "@ast-grep/napi";
import type { Module, NameResolver } from "./names.js";
import { appendField, type Scrutinee, readScrutinee } from "./scrutinees.js";
import { getArguments, unwrapNode, getKind, getLastName, getChildren, getStringValue } from "./syntax.js";

/** One comparison of a value with a class, an enum constant or a string. */
export interface Check {
  /** Undefined if the checked value is unknown, as for the keys of a table that is used elsewhere. */
  scrutinee: Scrutinee | undefined;
  target: SgNode;
  /** The module that `target` is written in. */
  module: Module;
}

/** Returns the checks of one `isinstance` call or comparison. */
export function readTestChecks(names: NameResolver, module: Module, node: SgNode): Check[] {
  const createChecks = (scrutinee: SgNode, targets: SgNode): Check[] => {
    const resolvedTargets = findTargets(names, module, targets);
    const checkedValue = resolvedTargets.length > 0 ? readScrutinee(names, module, scrutinee) : undefined;
    return resolvedTargets.map((target) => ({ ...target, scrutinee: checkedValue }));
  };
  if (getKind(node) === "call") {
    const [scrutinee, classes] = node.field("function")?.text() === "isinstance" ? getArguments(node) : [];
    return scrutinee && classes ? createChecks(scrutinee, classes) : [];
  }
  const [left, right, more] = getChildren(node);
  const operator = node.children()[1]?.text() ?? "";
  if (!left || !right || more || /[<>]/.test(operator)) return [];
  if (!operator.endsWith("in")) return [...createChecks(left, right), ...createChecks(right, left)];
  return getStringValue(right) === undefined ? createChecks(left, right) : [];
}

/** Returns the items of a tuple, a set or `A | B`, whether inline or in a constant. */
function findTargets(
  names: NameResolver,
  module: Module,
  expression: SgNode,
  seen = new Set<string>(),
): Omit<Check, "scrutinee">[] {
  const node = unwrapNode(expression);
  const kind = getKind(node);
  const all = (items: SgNode[]) => items.flatMap((item) => findTargets(names, module, item, seen));
  if (["tuple", "list", "set", "binary_operator", "list_splat"].includes(kind)) return all(getChildren(node));
  if (kind === "call")
    return /^(frozenset|set|tuple)$/.test(getLastName(node.field("function"))) ? all(getArguments(node)) : [];
  if (kind === "string") return [{ target: node, module }];
  const constant = names.resolve(module, node, node.text().replace(/\.value$/, ""));
  if (constant?.kind === "value" && /^(tuple|list|set|call)$/.test(getKind(constant.value)) && !seen.has(constant.id)) {
    const items = findTargets(names, constant.module, constant.value!, seen.add(constant.id));
    if (items.length > 0) return items;
  }
  return constant && (constant.kind !== "value" || constant.value) ? [{ target: node, module }] : [];
}

/** Returns the checks of a `case` pattern and of its nested patterns. */
export function readPatternChecks(module: Module, pattern: SgNode, scrutinee: Scrutinee): Check[] {
  const node = unwrapNode(pattern);
  const parts = getChildren(node);
  const readNested = (items: SgNode[], checkedValue: Scrutinee) =>
    items.flatMap((item) => readPatternChecks(module, item, checkedValue));
  switch (getKind(node)) {
    case "string":
      return [{ scrutinee, target: node, module }];
    case "dotted_name":
      return parts.length > 1 ? [{ scrutinee, target: node, module }] : [];
    case "class_pattern": {
      const instance = { root: parts[0]!, fieldPath: [] };
      const fields = parts
        .slice(1)
        .flatMap((part) => readNested([part], isKeyword(part) ? instance : appendField(instance, "")));
      return [{ scrutinee, target: parts[0]!, module }, ...fields];
    }
    case "keyword_pattern":
      return readNested(parts.slice(1), appendField(scrutinee, parts[0]!.text()));
    case "dict_pattern":
      return parts.flatMap((part, index) =>
        getKind(part) === "case_pattern"
          ? readNested([part], appendField(scrutinee, getStringValue(parts[index - 1]) ?? ""))
          : [],
      );
    case "union_pattern":
    case "as_pattern":
      return readNested(parts, scrutinee);
    default:
      return readNested(
        parts,
        parts.length === 1 && getKind(node) === "tuple_pattern" ? scrutinee : appendField(scrutinee, ""),
      );
  }
}

const isKeyword = (part: SgNode): boolean =>
  getKind(unwrapNode(part)) === "keyword_pattern" ||
  (getKind(unwrapNode(part)) === "as_pattern" && isKeyword(getChildren(unwrapNode(part))[0]!));
