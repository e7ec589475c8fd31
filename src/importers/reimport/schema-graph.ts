import { parseExpression } from "../../compiler/expression.js";
import { toCanonicalJson, getOwn } from "../../json-schema/json.js";
import { parseReferenceName } from "../../json-schema/schema.js";
import { type RawMap, toRawMap, getFieldName, toLongForm, type SchemaRole } from "../shorthands/long-form.js";

/** The tag values that select a variant, as JSON text by the tag's name. */
export type Guard = ReadonlyMap<string, string>;

/** A schema that applies to a value when the value has the tags of `guard`. */
export interface GuardedNode {
  node: SchemaNode;
  guard: Guard;
}

/** A declared property of a value, or of the elements of a value. */
export interface GuardedField extends GuardedNode {
  name: string;
}

/** The schemas of a raw definition, linked by their references. Unlike the IR, it has the path at which to edit each. */
export class SchemaGraph {
  readonly #types = new Map<string, SchemaNode>();

  constructor(private readonly definition: RawMap) {}

  /** Returns the named type. One that is not declared accepts any value. */
  getType(name: string): SchemaNode {
    const raw = getOwn(toRawMap(this.definition["types"]), name) ?? "unknown";
    return this.#types.getOrInsertComputed(name, () => new SchemaNode(this, raw, "schema", ["types", name]));
  }

  /** Returns the body at `path`, such as a message's `params`. An absent one has no fields. */
  getBody(path: readonly string[]): SchemaNode {
    const raw = path.reduce<unknown>((parent, key) => getOwn(toRawMap(parent), key), this.definition);
    return new SchemaNode(this, raw ?? {}, "body", path);
  }
}

interface Edges {
  /** Schemas that the same value always matches. */
  conjuncts: SchemaNode[];
  /** The members of its unions. */
  alternatives: SchemaNode[];
  /** Schemas that the same value matches under a condition. */
  conditionals: SchemaNode[];
  /** The schemas of its array elements and map values. */
  elements: SchemaNode[];
  fields: Map<string, SchemaNode>;
}

/** One schema of a raw definition. */
export class SchemaNode {
  readonly keywords: RawMap;
  #edges: Edges | undefined;

  /** `path` leads through long forms. The parts of a type expression have the path of the expression. */
  constructor(
    private readonly graph: SchemaGraph,
    raw: unknown,
    private readonly role: SchemaRole,
    readonly path: readonly string[],
  ) {
    this.keywords = toLongForm(raw, role);
  }

  get id(): string {
    return JSON.stringify(this.path);
  }

  get isSecret(): boolean {
    return this.keywords["secret"] === true;
  }

  get edges(): Edges {
    return (this.#edges ??= this.#createEdges());
  }

  /** The tag values that this schema fixes, as a variant or with constant fields. */
  getTags(): [string, string][] {
    const constants = this.edges.fields.entries().flatMap(([name, { keywords }]): [string, string][] => {
      const values = "const" in keywords ? [keywords["const"]] : keywords["enum"];
      return Array.isArray(values) && values.length === 1 ? [[name, toCanonicalJson(values[0])]] : [];
    });
    return typeof this.role === "object"
      ? [[this.role.tag, toCanonicalJson(this.path.at(-1))], ...constants]
      : [...constants];
  }

  #createEdges(): Edges {
    const { graph, keywords, path } = this;
    const getChild = (keyword: string) =>
      keywords[keyword] === undefined ? [] : [new SchemaNode(graph, keywords[keyword], "schema", [...path, keyword])];
    const getChildren = (keyword: string) => {
      const role = keyword === "variants" ? { tag: String(keywords["tag"]) } : "schema";
      const entries = Object.entries(keywords[keyword] ?? {});
      return entries.map(([key, raw]) => new SchemaNode(graph, raw, role, [...path, keyword, key]));
    };
    const expressions = [keywords["type"]].flat().flatMap((text) => this.#expand(text));
    const reference = keywords["$ref"];
    const fields = ["fields", "properties"].flatMap(getChildren);
    return {
      conjuncts: [
        ...(typeof reference === "string" ? [graph.getType(parseReferenceName(reference))] : []),
        ...getChildren("allOf"),
      ],
      alternatives: [...expressions, ...["variants", "oneOf", "anyOf"].flatMap(getChildren)],
      conditionals: [...["then", "else"].flatMap(getChild), ...getChildren("dependentSchemas")],
      elements: [
        ...["items", "additionalProperties", "unevaluatedItems", "unevaluatedProperties"].flatMap(getChild),
        ...["prefixItems", "patternProperties"].flatMap(getChildren),
      ],
      fields: new Map(fields.map((field) => [getFieldName(field.path.at(-1)!), field])),
    };
  }

  /** Returns the schema of a type expression, unless it only names JSON types. */
  #expand(text: unknown): SchemaNode[] {
    const expression = typeof text === "string" && parseExpression(text);
    if (!expression || !("names" in expression) || expression.names.length === 0) return [];
    return [new SchemaNode(this.graph, expression.schema, "schema", this.path)];
  }
}

/** Returns `root` and each schema that applies to its value or to its elements, outer ones first. */
export function getApplicableNodes(root: SchemaNode): GuardedNode[] {
  const visited = new Map<SchemaNode, Set<string>>();
  const nodes: GuardedNode[] = [];
  function visit(node: SchemaNode, outerGuard: Guard): void {
    const guard = new Map([...outerGuard, ...node.getTags()]);
    const guards = visited.getOrInsertComputed(node, () => new Set());
    if (guards.has(formatGuard(guard))) return;
    guards.add(formatGuard(guard));
    nodes.push({ node, guard });
    const { conjuncts, alternatives, conditionals, elements } = node.edges;
    for (const inner of [...conjuncts, ...alternatives, ...conditionals]) visit(inner, guard);
    for (const element of elements) visit(element, new Map());
  }
  visit(root, new Map());
  return nodes;
}

/** Returns the fields that `nodes` declare. */
export const getFields = (nodes: readonly GuardedNode[]): GuardedField[] =>
  nodes.flatMap(({ node, guard }) => [...node.edges.fields].map(([name, field]) => ({ name, node: field, guard })));

/** Returns `roots` and every schema inside them, through references. */
export function getDescendants(roots: Iterable<SchemaNode>): Set<SchemaNode> {
  const nodes = new Set(roots);
  for (const { edges } of nodes) {
    const { fields, ...lists } = edges;
    for (const inner of [...fields.values(), ...Object.values(lists).flat()]) nodes.add(inner);
  }
  return nodes;
}

/** Returns text that is equal for equal guards. */
export const formatGuard = (guard: Guard): string => toCanonicalJson(Object.fromEntries(guard));

/** Returns whether one value can have the tags of both guards. */
export const areCompatible = (first: Guard, second: Guard): boolean =>
  first.entries().every(([tag, value]) => (second.get(tag) ?? value) === value);
