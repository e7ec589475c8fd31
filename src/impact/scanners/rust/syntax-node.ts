import type { SgNode } from "@ast-grep/napi";
import { getNodePosition } from "../../../source/syntax-tree.js";

/** A parsed file, or a part of a macro's input that was parsed again. */
export interface Fragment {
  file: string;
  root: SgNode;
  /** The macro invocation that contains it. */
  host?: SyntaxNode;
  /** Where its text, which starts on the second line of what was parsed, begins in the file. */
  start?: { line: number; column: number };
  /** It is a pattern that the macro tests a value against. */
  isPattern?: boolean;
  nodeCache?: Map<number, SyntaxNode>;
}

/** A syntax node whose ancestors continue through macro invocations. */
export class SyntaxNode {
  readonly kind: string;
  #parent: SyntaxNode | undefined;
  #children: SyntaxNode[] | undefined;

  constructor(
    readonly node: SgNode,
    readonly fragment: Fragment,
  ) {
    this.kind = String(node.kind());
  }

  get parent(): SyntaxNode | undefined {
    return (this.#parent ??= this.wrapOptional(this.node.parent()) ?? this.fragment.host);
  }

  get children(): SyntaxNode[] {
    return (this.#children ??= this.node
      .children()
      .map((node) => this.wrap(node))
      .filter(({ kind }) => !kind.endsWith("_comment")));
  }

  get text(): string {
    return this.node.text();
  }

  get id(): number {
    return this.node.id();
  }

  get position(): ReturnType<typeof getNodePosition> {
    const location = getNodePosition(this.node);
    const { start } = this.fragment;
    if (!start) return location;
    const column = location.line === 2 ? start.column + location.column - 1 : location.column;
    return { line: start.line + location.line - 2, column, endLine: start.line + location.endLine - 2 };
  }

  field(name: string): SyntaxNode | undefined {
    return this.wrapOptional(this.node.field(name));
  }

  isField(name: string): boolean {
    return this.parent?.field(name)?.id === this.id;
  }

  findAll(kinds: readonly string[], text?: RegExp): SyntaxNode[] {
    const nodes = this.node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
    return nodes.filter((node) => !text || text.test(node.text())).map((node) => this.wrap(node));
  }

  *ancestors(): Generator<SyntaxNode> {
    for (let code = this.parent; code; code = code.parent) yield code;
  }

  closest(...kinds: string[]): SyntaxNode | undefined {
    for (const code of this.ancestors()) if (kinds.includes(code.kind)) return code;
    return undefined;
  }

  /** The text of the attributes written before an item. */
  get attributes(): string {
    let text = "";
    for (
      let node = this.node.prev();
      node && /^attribute_item$|_comment$/.test(String(node.kind()));
      node = node.prev()
    ) {
      if (node.kind() === "attribute_item") text += node.text();
    }
    return text;
  }

  /** The parser finds a parent by walking from the root, so each node is wrapped once and caches its parent. */
  private wrap(node: SgNode): SyntaxNode {
    const known = (this.fragment.nodeCache ??= new Map());
    const id = node.id();
    return known.getOrInsertComputed(id, () => new SyntaxNode(node, this.fragment));
  }

  private wrapOptional(node: SgNode | null): SyntaxNode | undefined {
    return node ? this.wrap(node) : undefined;
  }
}

/** Returns the root node of `fragment`. */
export const createRootNode = (fragment: Fragment): SyntaxNode => new SyntaxNode(fragment.root, fragment);

/** Returns the names in `path` without type arguments: `<a::B<T>>::C` gives a, B and C. */
export function splitPath(path: string): string[] {
  let plain = path.replace(/^<([^]*)>(?=\s*::)/, "$1");
  while (/<[^<>]*>/.test(plain)) plain = plain.replace(/<[^<>]*>/g, "");
  return plain.replaceAll("r#", "").match(/[\p{ID_Continue}]+/gu) ?? [];
}
