import { type DeclaredUnion, definitionOrigin, type Site, type UnionQuery } from "../../scan.js";
import type { Source } from "../../sources.js";
import { parseSources } from "../syntax-trees.js";
import { isDispatchOnTags, type UnionTags } from "../untyped-evidence.js";
import { type SyntaxNode, createRootNode } from "./syntax-node.js";
import { getEnclosingScope } from "./sites.js";

/** A construct that selects a branch by comparing `value` with string literals. */
interface StringDispatch {
  first: SyntaxNode;
  last: SyntaxNode;
  form: string;
  value: SyntaxNode | undefined;
  strings: string[];
}

interface TaggedUnion extends UnionTags {
  union: DeclaredUnion;
}

const accessorMethods = new Set(["as_str", "as_deref", "as_ref", "unwrap", "unwrap_or", "unwrap_or_default"]);

/** Finds the `match` expressions and comparisons in `sources` that dispatch on a union's tags as plain strings. */
export async function findUntypedSites(
  sources: readonly Source[],
  queries: readonly UnionQuery[],
  declaredUnions: readonly DeclaredUnion[],
): Promise<Site[]> {
  const unions = queries.flatMap((query) => getTaggedUnions(query, declaredUnions));
  const tags = new Set(unions.flatMap((union) => union.tags));
  // A literal before `=>`, `|`, `)` or `if` may be a pattern, and one beside `==` or `!=` is compared.
  const testedLiteral = /[!=]=\s*(?:Some\()?"([^"\n]*)"|"([^"\n]*)"(?=\)?\s*(?:=>|\||[!=]=|if\b))/g;
  const testsTag = ({ text }: Source) => text.matchAll(testedLiteral).some((match) => tags.has(match[1] ?? match[2]!));
  const trees = await parseSources("rust", sources.filter(testsTag));
  const dispatches = trees.map(createRootNode).flatMap((root) => [...findMatches(root), ...findComparisonChains(root)]);
  return dispatches.flatMap((dispatch) => {
    // The value's name is `method` in both `message["method"]` and `message.method.as_str()`.
    const valueName = dispatch.value?.text.match(/\w+/g)?.findLast((word) => !accessorMethods.has(word)) ?? "";
    const matchingUnions = unions.filter((union) => isDispatchOnTags(dispatch.strings, valueName, union));
    return matchingUnions.map(({ union }) => createUntypedSite(dispatch, union));
  });
}

/** Takes the tags from the definition or, without one, from the enums that the code declares. */
function getTaggedUnions({ name, tag, members }: UnionQuery, declaredUnions: readonly DeclaredUnion[]): TaggedUnion[] {
  if (members) {
    const union = { name, origin: definitionOrigin, members: members.map((member) => ({ name: member })) };
    return [{ name, tagField: tag, tags: members, union }];
  }
  return declaredUnions
    .filter((union) => union.name === name)
    .map((union) => ({ name, tagField: tag, tags: union.members.map((each) => each.wireName ?? each.name), union }));
}

function createUntypedSite({ first, last, form, strings }: StringDispatch, union: DeclaredUnion): Site {
  const named = [...new Set(strings)].map((tag) => union.members.find(({ wireName }) => wireName === tag)?.name ?? tag);
  const position = { file: first.fragment.file, ...first.position, endLine: last.position.endLine };
  const role = named.length > 1 ? "dispatch" : "test";
  return { union, ...position, ...getEnclosingScope(first), form: `untyped ${form}`, role, named };
}

const findStrings = (node: SyntaxNode): string[] => node.findAll(["string_content"]).map(({ text }) => text);

function findMatches(root: SyntaxNode): StringDispatch[] {
  return root.findAll(["match_expression"]).map((match) => {
    const arms = match.field("body")?.children ?? [];
    // The first child of an arm's pattern excludes its guard.
    const patterns = arms.flatMap((arm) => arm.field("pattern")?.children[0] ?? []);
    return {
      first: match,
      last: match,
      form: "match",
      value: match.field("value"),
      strings: patterns.flatMap(findStrings),
    };
  });
}

/** Merges the comparisons of one value within one function into a chain. */
function findComparisonChains(root: SyntaxNode): StringDispatch[] {
  const comparisons = root.findAll(["binary_expression"], /"/).flatMap((node) => {
    if (!/^[!=]=$/.test(node.field("operator")?.text ?? "")) return [];
    const operands = [node.field("left"), node.field("right")];
    const literal = operands.find((operand) => /^(?:Some\()?"/.test(operand?.text ?? ""));
    return literal ? { node, literal, value: operands.find((operand) => operand !== literal) } : [];
  });
  const chains = Map.groupBy(comparisons, ({ node, value }) => `${node.closest("function_item")?.id} ${value?.text}`);
  return [...chains.values()].map((chain) => ({
    first: chain[0]!.node,
    last: chain.at(-1)!.node,
    form: chain.length > 1 ? "if chain" : "comparison",
    value: chain[0]!.value,
    strings: chain.flatMap(({ literal }) => findStrings(literal)),
  }));
}
