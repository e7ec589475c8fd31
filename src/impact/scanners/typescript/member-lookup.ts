import type { ts } from "ts-morph";
import { definitionOrigin, type Site, type UnionQuery } from "../../scan.js";
import type { ScanContext } from "./site.js";
import { findDeclaredUnions, type UnionInterner, type ResolvedUnion } from "./unions-declared.js";

type TaggedUnion = Pick<ResolvedUnion, "union" | "tag">;

/** The context of finders for forms in which a string can be the only reference to a union. */
export interface MemberLookupContext extends ScanContext {
  /** Returns the unions that have a member in `names`. */
  findUnionsByMember(names: readonly string[]): TaggedUnion[];
}

/** A finder that can look up unions by member name. */
export type MemberLookupFinder = (node: ts.Node, context: MemberLookupContext) => Site[] | undefined;

/** Creates `findUnionsByMember`. A union that `program` does not declare takes its members from the definition. */
export function createMemberLookup(
  program: ts.Program,
  queries: readonly UnionQuery[],
  intern: UnionInterner,
): MemberLookupContext["findUnionsByMember"] {
  let cachedUnions: TaggedUnion[] | undefined;
  const resolveQuery = (query: UnionQuery): TaggedUnion[] => {
    const declared = findDeclaredUnions(program, [query], intern);
    if (declared.length > 0 || !query.members) return declared;
    const members = query.members.map((name) => ({ name }));
    return [{ union: intern({ name: query.name, origin: definitionOrigin, members }), tag: query.tag }];
  };
  return (names) =>
    (cachedUnions ??= queries.flatMap(resolveQuery)).filter(({ union }) =>
      union.members.some(({ name }) => names.includes(name)),
    );
}
