import type { SgNode } from "@ast-grep/napi";
import { unwrapNode, getKind, getChildren } from "./syntax.js";

/** The import, class or value to which a name is bound. */
export type Binding =
  | { kind: "import"; module: string; name?: string }
  | { kind: "class"; node: SgNode }
  | { kind: "value"; annotation?: SgNode | undefined; value?: SgNode | undefined; elementOf?: SgNode | undefined };

/** The names that a module, class or function binds. */
export interface Scope {
  names: Map<string, Binding>;
  /** The modules of `from … import *`. */
  wildcardImports: string[];
}

const NESTED_STATEMENT_PATTERN =
  /^(block|decorated_definition|(if|try|with|while|match)_statement|(elif|else|except|finally|case)_clause)$/;

/** Reads the bindings of the module, class or function `owner`. */
export function readScope(owner: SgNode): Scope {
  const scope: Scope = { names: new Map(), wildcardImports: [] };
  // The first binding wins, since later ones are mostly fallbacks, such as `except ImportError: Name = None`.
  const bind = (name: SgNode | null | undefined, binding: Binding): void => {
    if (name && !scope.names.has(name.text())) scope.names.set(name.text(), binding);
  };

  const readImport = (item: SgNode, from: string | undefined): void => {
    const [path, alias] = getKind(item) === "aliased_import" ? getChildren(item) : [item];
    const first = getChildren(path)[0];
    if (getKind(item) === "wildcard_import") scope.wildcardImports.push(from!);
    else if (from) bind(alias ?? path, { kind: "import", module: from, name: path!.text() });
    else bind(alias ?? first, { kind: "import", module: (alias ? path : first)?.text() ?? "" });
  };

  const read = (statement: SgNode): void => {
    const node = unwrapNode(statement);
    const kind = getKind(node);
    if (kind === "class_definition") bind(node.field("name"), { kind: "class", node });
    else if (kind === "function_definition") bind(node.field("name"), { kind: "value" });
    else if (kind === "assignment") {
      const [annotation, value] = [node.field("type") ?? undefined, node.field("right") ?? undefined];
      bind(node.field("left"), { kind: "value", annotation, value });
    } else if (kind === "type_alias_statement") {
      const [name, value] = getChildren(node).map(unwrapNode);
      bind(getChildren(name)[0] ?? name, { kind: "value", value });
    } else if (kind === "import_statement" || kind === "import_from_statement") {
      const items = getChildren(node);
      const from = kind === "import_statement" ? undefined : items.shift()?.text();
      for (const item of items) readImport(item, from);
    } else if (kind === "for_statement") {
      bind(node.field("left"), { kind: "value", elementOf: node.field("right") ?? undefined });
      getChildren(node.field("body")).forEach(read);
    } else if (NESTED_STATEMENT_PATTERN.test(kind)) getChildren(node).forEach(read);
  };

  for (const parameter of getChildren(owner.field("parameters"))) {
    bind(getChildren(parameter)[0] ?? parameter, { kind: "value", annotation: parameter.field("type") ?? undefined });
  }
  getChildren(owner.field("body") ?? owner).forEach(read);
  return scope;
}
