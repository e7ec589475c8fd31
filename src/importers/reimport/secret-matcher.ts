import { isSameJson } from "../../json-schema/json.js";
import { isAnnotation } from "../../json-schema/schema.js";
import {
  areCompatible,
  formatGuard,
  getApplicableNodes,
  getDescendants,
  getFields,
  type GuardedField,
  type GuardedNode,
  type SchemaNode,
} from "./schema-graph.js";

/** A secret for which the new schema has no counterpart. */
export interface LostSecret {
  secret: SchemaNode;
  /** The field, variant, message or type that the schema removed. It is `secret` or contains it. */
  removedPath: readonly string[];
}

interface RemovedField {
  field: GuardedField;
  removedPath: readonly string[];
  /** The only field of the same type that its object gained, if it is the only one that the object lost. */
  replacement?: SchemaNode | undefined;
}

/** Walks the old and the new schema of one body in parallel, and finds where each secret value is declared now. */
export class SecretMatcher {
  /** New schemas that hold a secret value and lack the mark. */
  readonly unmarked = new Set<SchemaNode>();
  /** Old secrets that have a counterpart. */
  readonly followed = new Set<SchemaNode>();
  readonly lost: LostSecret[] = [];
  /** Whether the new schema has a field, a variant or an untyped value that could hold a lost secret. */
  hasAdditions = false;

  readonly #visited = new Map<SchemaNode, Set<SchemaNode>>();
  readonly #pairs: [SchemaNode, SchemaNode][] = [];
  readonly #removed: RemovedField[] = [];
  /** The added fields and the fields inside them, by normalized name. */
  readonly #addedByName = new Map<string, Set<SchemaNode>>();
  readonly #indexed = new Set<SchemaNode>();
  /** Removed schemas whose fields have been queued. */
  readonly #expanded = new Set<SchemaNode>();

  /** Follows the secrets of `oldRoot` into `newRoot`, which describes the same value. */
  matchRoots(oldRoot: SchemaNode, newRoot: SchemaNode): this {
    this.#addPair(oldRoot, newRoot);
    return this.#run();
  }

  /** Follows the secrets of `oldRoot`, whose message or type at `removedPath` is gone, into `addedRoots`. */
  matchRemovedRoot(oldRoot: SchemaNode, removedPath: readonly string[], addedRoots: SchemaNode[]): this {
    this.#indexAdditions(addedRoots);
    this.#removeContents(oldRoot, removedPath);
    return this.#run();
  }

  #run(): this {
    // Removed fields wait for the pairs, since any pair may add the field to which one has moved.
    while (this.#pairs.length > 0 || this.#removed.length > 0) {
      const pair = this.#pairs.pop();
      if (pair) this.#compare(...pair);
      else this.#relocate(this.#removed.pop()!);
    }
    return this;
  }

  #addPair(oldNode: SchemaNode, newNode: SchemaNode): void {
    const partners = this.#visited.getOrInsertComputed(oldNode, () => new Set());
    if (!partners.has(newNode)) this.#pairs.push([oldNode, newNode]);
    partners.add(newNode);
  }

  #compare(oldNode: SchemaNode, newNode: SchemaNode): void {
    const [oldNodes, newNodes] = [getApplicableNodes(oldNode), getApplicableNodes(newNode)];
    if (isRedacted(oldNode) || isRedacted(newNode)) {
      if (!isRedacted(newNode)) this.unmarked.add(newNode);
      for (const secret of findSecrets(oldNode)) this.followed.add(secret);
      return;
    }
    for (const member of oldNodes.filter(({ node }) => node.isSecret)) this.#followMember(member, oldNodes, newNodes);
    this.#compareFields(getFields(oldNodes), getFields(newNodes), newNodes);
  }

  /** Follows a secret that covers only some members of a union. */
  #followMember({ node: secret, guard }: GuardedNode, oldNodes: GuardedNode[], newNodes: GuardedNode[]): void {
    if (guard.size > 0) {
      const variants = newNodes.filter((other) => formatGuard(other.guard) === formatGuard(guard));
      if (variants.length === 0) {
        this.hasAdditions ||= newNodes.some((other) => !oldNodes.some(({ node }) => node.id === other.node.id));
        this.lost.push({ secret, removedPath: secret.path });
        return;
      }
      if (!variants.some(({ node }) => node.isSecret)) this.unmarked.add(variants[0]!.node);
    } else {
      const otherSecrets = new Set(oldNodes.flatMap(({ node }) => (node.isSecret && node !== secret ? node.id : [])));
      if (!newNodes.some(({ node }) => node.isSecret && !otherSecrets.has(node.id)))
        this.unmarked.add(newNodes[0]!.node);
    }
    this.followed.add(secret);
  }

  #compareFields(oldFields: GuardedField[], newFields: GuardedField[], newNodes: GuardedNode[]): void {
    const newByName = Map.groupBy(newFields, ({ name }) => name);
    const added = new Set(newFields);
    const removed: GuardedField[] = [];
    for (const field of oldFields) {
      const candidates = (newByName.get(field.name) ?? []).filter(({ guard }) => areCompatible(guard, field.guard));
      const unmoved = candidates.filter(({ node }) => node.id === field.node.id);
      for (const { node } of unmoved.length > 0 ? unmoved : candidates) this.#addPair(field.node, node);
      for (const candidate of candidates) added.delete(candidate);
      if (candidates.length === 0) removed.push(field);
    }
    this.#indexAdditions([...added].map(({ node }) => node));
    for (const { name, node } of added) this.#indexField(name, node);
    if (removed.length > 0 && newNodes.some(({ node }) => isUntyped(node))) this.hasAdditions = true;

    for (const field of removed) {
      const isSibling = ({ guard }: GuardedField) => areCompatible(guard, field.guard);
      const [only, ...others] = [...added].filter(isSibling);
      const isRename = only && others.length === 0 && removed.filter(isSibling).length === 1;
      const replacement = isRename && haveEqualTypes(field.node, only.node) ? only.node : undefined;
      this.#removed.push({ field, removedPath: field.node.path, replacement });
    }
  }

  #indexAdditions(roots: SchemaNode[]): void {
    this.hasAdditions ||= roots.length > 0;
    for (const node of getDescendants(roots.filter((root) => !this.#indexed.has(root)))) {
      this.#indexed.add(node);
      for (const [name, field] of node.edges.fields) this.#indexField(name, field);
    }
  }

  #indexField(name: string, node: SchemaNode): void {
    this.#addedByName.getOrInsertComputed(normalizeName(name), () => new Set()).add(node);
  }

  /** Looks for a removed field under its own name, then under a new name, then for the fields inside it. */
  #relocate({ field, removedPath, replacement }: RemovedField): void {
    if (findSecrets(field.node).length === 0) return;
    const targets = this.#addedByName.get(normalizeName(field.name)) ?? (replacement && [replacement]);
    if (targets) for (const target of targets) this.#addPair(field.node, target);
    else this.#removeContents(field.node, removedPath);
  }

  #removeContents(oldNode: SchemaNode, removedPath: readonly string[]): void {
    if (this.#expanded.has(oldNode)) return;
    this.#expanded.add(oldNode);
    const nodes = getApplicableNodes(oldNode);
    for (const { node } of nodes) if (node.isSecret) this.lost.push({ secret: node, removedPath });
    for (const field of getFields(nodes)) this.#removed.push({ field, removedPath });
  }
}

/** Returns the schemas with `secret: true` that `root` reaches. */
export const findSecrets = (root: SchemaNode): SchemaNode[] =>
  [...getDescendants([root])].filter(({ isSecret }) => isSecret);

const redactedNodes = new WeakMap<SchemaNode, boolean>();

/** Returns whether every value of `node` but null is redacted as a whole, or element by element. */
function isRedacted(node: SchemaNode): boolean {
  if (redactedNodes.has(node)) return redactedNodes.get(node)!;
  // This entry ends the recursion of a recursive type.
  redactedNodes.set(node, false);
  const { conjuncts, alternatives, elements, fields } = node.edges;
  const areAllRedacted = (nodes: SchemaNode[]) => nodes.length > 0 && nodes.every(isRedacted);
  const members = alternatives.filter(({ keywords }) => keywords["type"] !== "null");
  const result =
    node.isSecret ||
    conjuncts.some(isRedacted) ||
    areAllRedacted(members) ||
    (fields.size === 0 && areAllRedacted(elements));
  redactedNodes.set(node, result);
  return result;
}

/** Returns whether `node` leaves the contents of its value undeclared, as `unknown`, a map or encoded text does. */
function isUntyped({ keywords, edges }: SchemaNode): boolean {
  const hasDeclaredContents = "fields" in keywords || "properties" in keywords || "not" in keywords;
  return (
    !hasDeclaredContents &&
    keywords["type"] !== "null" &&
    edges.conjuncts.length + edges.alternatives.length === 0 &&
    !("items" in keywords)
  );
}

function haveEqualTypes(first: SchemaNode, second: SchemaNode): boolean {
  const getConstraints = ({ keywords }: SchemaNode) =>
    Object.fromEntries(Object.entries(keywords).filter(([keyword]) => !isAnnotation(keyword)));
  return isSameJson(getConstraints(first), getConstraints(second));
}

const normalizeName = (name: string) => name.replaceAll(/[-_]/g, "").toLowerCase();
