import {
  isAnnotation,
  parseReferenceName,
  type Schema,
  type SchemaObject,
  typeKeywords,
} from "../json-schema/schema.js";
import { buildLeafType, getCommonTypeKeywords, hasValueList } from "./build-leaf-types.js";
import { classifyUnion } from "./classify-unions.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";
import type { Type } from "./types.js";

const schemasByTypeKeyword = new Map(typeKeywords.map((type) => [type, { type }]));
const structuralKeywords = new Set(["$ref", "allOf", "anyOf", "oneOf", "open", "tag"]);

/** Intersected unions multiply. With more than this many, they stay extra constraints for the validator. */
const maxMergedUnions = 3;

const isUnionConjunct = (conjunct: SchemaObject): boolean =>
  conjunct.anyOf !== undefined || conjunct.oneOf !== undefined;

/**
 * The pass that turns schemas into types. A schema is split into conjuncts, which a value must satisfy all at once:
 * each of its unions, and the rest of its keywords, for the schema itself and for all that it extends.
 */
export class TypeBuilder {
  readonly #conjuncts = new Map<SchemaObject, SchemaObject[]>();

  constructor(readonly graph: TypeGraph) {}

  build(reference: TypeReference): Type {
    const { graph } = this;
    const { declarationName, source } = reference;
    if (declarationName !== undefined) return graph.getDeclaration(declarationName).target;

    const conjuncts = new Set<SchemaObject>();
    if (!this.#collectConjuncts(reference.schema, conjuncts, new Set())) return graph.never.target;
    const leaves = [...conjuncts].filter((conjunct) => !isUnionConjunct(conjunct));
    const unions = [...conjuncts].filter(isUnionConjunct);
    const [union, ...otherUnions] = unions;

    if (union && unions.length <= maxMergedUnions) {
      const intersectBranch = (branch: Schema) =>
        graph.intersectSchemas([...leaves, ...otherUnions, branch], graph.sourceMap.findSchema(branch) ?? source);
      const merged = classifyUnion({
        branches: (union.oneOf ?? union.anyOf!).map(intersectBranch),
        base: graph.intersectSchemas(leaves, source),
        isExclusive: union.oneOf !== undefined,
        isOpen: union.open === true,
        tag: union.tag,
        source,
      });
      // Conjuncts that exclude every declared variant of an open union can still accept an unknown variant.
      const hasOnlyUnknownVariants = merged.kind === "never" && union.open === true && conjuncts.size > 1;
      if (!hasOnlyUnknownVariants) return merged;
    }
    const type = this.#buildFromLeaves(reference, leaves);
    return union ? { ...type, extraConstraints: [...(type.extraConstraints ?? []), ...unions] } : type;
  }

  getBranches(schema: SchemaObject, keyword: "anyOf" | "oneOf"): TypeReference[] {
    const siblings = this.#getOwnConjuncts(schema).filter((conjunct) => !isUnionConjunct(conjunct));
    return schema[keyword]!.map((branch) => this.graph.intersectSchemas([...siblings, branch]));
  }

  /** A `type` keyword with several values gives a union, with one member for each. */
  #buildFromLeaves({ source }: TypeReference, leaves: SchemaObject[]): Type {
    const { graph } = this;
    const keywords = getCommonTypeKeywords(leaves);
    if (!keywords || keywords.length <= 1 || leaves.some(hasValueList)) {
      return buildLeafType({ graph, conjuncts: leaves, source }, keywords);
    }
    const members = keywords.map((type) =>
      graph.intersectSchemas([...leaves, schemasByTypeKeyword.get(type)!], source),
    );
    const union: Type = { kind: "union", members, isOpen: false, base: graph.any, source };
    if (members.some(({ target }) => target.extraConstraints)) {
      union.extraConstraints = [{ anyOf: members.map(({ schema }) => schema) }];
    }
    return union;
  }

  /** Adds the conjuncts of `schema` and of its bases. Returns `false` if one of those is the schema `false`. */
  #collectConjuncts(schema: Schema, conjuncts: Set<SchemaObject>, visited: Set<SchemaObject>): boolean {
    if (typeof schema === "boolean") return schema;
    if (visited.has(schema)) return true;
    visited.add(schema);
    for (const conjunct of this.#getOwnConjuncts(schema)) conjuncts.add(conjunct);
    const named = schema.$ref === undefined ? [] : [this.graph.getSchema(parseReferenceName(schema.$ref))];
    return [...named, ...(schema.allOf ?? [])].every((base) => this.#collectConjuncts(base, conjuncts, visited));
  }

  /** Splits the keywords of `schema` itself into conjuncts, without its annotations. */
  #getOwnConjuncts(schema: SchemaObject): SchemaObject[] {
    let conjuncts = this.#conjuncts.get(schema);
    if (conjuncts) return conjuncts;
    const { anyOf, oneOf, open, tag } = schema;
    const leaf: SchemaObject = {};
    for (const keyword in schema) {
      if (!structuralKeywords.has(keyword) && !isAnnotation(keyword)) leaf[keyword] = schema[keyword];
    }
    if (open && schema.enum) leaf.open = true;
    const unionOptions = { ...(open && { open }), ...(tag !== undefined && { tag }) };
    conjuncts = Object.keys(leaf).length > 0 ? [leaf] : [];
    if (oneOf) conjuncts.push({ oneOf, ...unionOptions });
    if (anyOf) conjuncts.push({ anyOf, ...unionOptions });
    this.#conjuncts.set(schema, conjuncts);
    for (const conjunct of conjuncts) this.#conjuncts.set(conjunct, [conjunct]);
    return conjuncts;
  }
}
