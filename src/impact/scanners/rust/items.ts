import { type SyntaxNode, splitPath } from "./syntax-node.js";

/** The node kinds that can contain declarations. */
export const scopeKinds = ["source_file", "declaration_list", "block"];

/** The declarations and imports of a module or a block. */
export interface Items {
  named: Map<string, SyntaxNode>;
  uses: { use: SyntaxNode; text: string }[];
}

/** One path that a `use` declaration imports. */
export interface Import {
  /** The local name of the import, or `*`. */
  name: string;
  path: string[];
  use: SyntaxNode;
}

/** Returns the declarations and `use` statements of `scope`. */
export function readItems(scope: SyntaxNode): Items {
  const items: Items = { named: new Map(), uses: [] };
  // An associated type is not in scope by its bare name.
  if (scope.kind === "declaration_list" && scope.parent?.kind !== "mod_item") return items;
  for (const item of scope.children) {
    if (item.kind === "use_declaration") items.uses.push({ use: item, text: item.text });
    else if (/^(?:mod|type|enum|struct)_item$/.test(item.kind)) items.named.set(item.field("name")?.text ?? "", item);
  }
  return items;
}

/** Flattens the `use` declaration into its imports. */
export function readImports(use: SyntaxNode, tree = use.field("argument"), prefix: string[] = []): Import[] {
  if (!tree?.node.isNamed()) return [];
  if (tree.kind === "use_list") return tree.children.flatMap((child) => readImports(use, child, prefix));
  const isCompound = tree.kind === "scoped_use_list" || tree.kind === "use_as_clause";
  const own = splitPath((isCompound ? tree.field("path") : tree)?.text ?? "");
  const path = tree.text.match(/^self(?:\s+as\b|$)/) && prefix.length > 0 ? prefix : [...prefix, ...own];
  if (tree.kind === "scoped_use_list") return readImports(use, tree.field("list"), path);
  return [{ name: tree.kind === "use_wildcard" ? "*" : (tree.field("alias")?.text ?? path.at(-1) ?? ""), path, use }];
}
