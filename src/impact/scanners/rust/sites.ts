import type { DeclaredUnion, Role, Site } from "../../scan.js";
import { type SyntaxNode, splitPath } from "./syntax-node.js";
import { isTestAttribute } from "./crates.js";
import { getMacroName } from "./macros.js";
import { getOutermostPattern, getPatternPosition, getCoverage } from "./patterns.js";

/** A path that names a variant. */
export interface Mention {
  path: SyntaxNode;
  union: DeclaredUnion;
  member: string;
}

interface Construct {
  code: SyntaxNode;
  form: string;
  role: Role;
}

const wrapsValue =
  /^(?:(?:call|struct|reference|unary|parenthesized|tuple)_expression|arguments|field_initializer(?:_list)?)$/;

/** Classifies an expression as a constructor, or as a test if it is an operand of a comparison. */
function classifyExpression(path: SyntaxNode): Construct {
  let value = path;
  while (value.parent && wrapsValue.test(value.parent.kind)) value = value.parent;
  const operator = value.parent?.field("operator")?.text;
  if (operator === "==" || operator === "!=") return { code: value.parent!, form: operator, role: "test" };
  const { host } = path.fragment;
  if (host && /assert_(?:eq|ne)$/.test(getMacroName(host)))
    return { code: host, form: `${getMacroName(host)}!`, role: "test" };
  return {
    code: path.isField("function") || path.isField("name") ? path.parent! : path,
    form: "constructor",
    role: "emit",
  };
}

function findEnclosingConstruct(path: SyntaxNode): Construct {
  const pattern = getOutermostPattern(path);
  const owner = pattern.parent!;
  if (pattern.kind === "match_pattern") {
    const code = owner.parent?.parent;
    if (code?.kind !== "match_expression") return { code: owner, form: "unfinished match", role: "dispatch" };
    const { host, isPattern } = path.fragment;
    if (host && isPattern && code.parent?.kind === "const_item")
      return { code: host, form: `${getMacroName(host)}!`, role: "test" };
    return { code, form: "match", role: "dispatch" };
  }
  if (!pattern.isField("pattern")) return classifyExpression(path);
  if (owner.kind === "let_condition") {
    const code = owner.closest("if_expression", "while_expression", "match_arm") ?? owner;
    return { code, form: code.kind === "while_expression" ? "while let" : "if let", role: "test" };
  }
  if (owner.field("alternative")) return { code: owner, form: "let else", role: "test" };
  return { code: owner, form: "irrefutable pattern", role: "exhaustive" };
}

/** The `if` whose condition a test is part of. */
function findEnclosingIf({ code, role }: Construct): SyntaxNode | undefined {
  if (role !== "test") return undefined;
  if (code.kind === "if_expression") return code;
  let test = code;
  while (test.parent && /^(?:let_chain|(?:binary|unary|parenthesized)_expression)$/.test(test.parent.kind))
    test = test.parent;
  return test.parent?.kind === "if_expression" ? test.parent : undefined;
}

function getChainHead(branch: SyntaxNode): SyntaxNode {
  let head = branch;
  while (head.parent?.kind === "else_clause") head = head.parent.parent!;
  return head;
}

/** A match is exhaustive if, at some position of the union in its patterns, no arm accepts a new variant. */
function classifyMatch(code: SyntaxNode, mentions: Mention[]): Construct {
  const arms = (code.field("body")?.children ?? []).flatMap((arm) => arm.field("pattern") ?? []);
  const unguarded = arms.filter((pattern) => !pattern.field("condition"));
  const positions = new Map(
    mentions.map(({ path }) => getPatternPosition(path)).map((steps) => [JSON.stringify(steps), steps]),
  );
  const { members } = mentions[0]!.union;
  const namesAll = members.length > 0 && members.every(({ name }) => mentions.some(({ member }) => member === name));
  const isExhaustive = [...positions.values()].some((position) => {
    const coverage = unguarded.flatMap((pattern) => getCoverage(pattern, position));
    // A single conditional arm, such as `(_, true)`, leaves a gap, unless the match already compiles without some members.
    return coverage.length === 0 || (namesAll && coverage.length === 1 && coverage[0] === "sometimes");
  });
  return isExhaustive
    ? { code, form: "exhaustive match", role: "exhaustive" }
    : { code, form: "match with a wildcard", role: "dispatch" };
}

/** Returns the qualified name of the function around `code`, and whether it is a test. */
export function getEnclosingScope(code: SyntaxNode): Pick<Site, "within" | "isTest"> {
  const items = [...code.ancestors()].filter(({ kind }) => /^(?:function|impl|trait|mod)_item$/.test(kind));
  const [inner, outer] = items;
  const owner = outer?.kind === "trait_item" ? outer.field("name") : outer?.field("type");
  const type = splitPath(owner?.text ?? "").at(-1);
  const name = inner?.kind === "function_item" ? inner.field("name")?.text : undefined;
  return {
    within: name && type ? `${type}::${name}` : name,
    isTest: items.some(({ attributes }) => isTestAttribute(attributes)),
  };
}

type Use = Mention & Construct;

function createSite(uses: Use[], { code, form, role }: Construct): Site {
  const named = [...new Set(uses.map(({ member }) => member))];
  return {
    union: uses[0]!.union,
    file: code.fragment.file,
    ...code.position,
    ...getEnclosingScope(code),
    form,
    role,
    named,
  };
}

/** Groups the `mentions` of one file into sites: one for each construct and union, and one for a whole `if` chain. */
export function createSites(mentions: Mention[]): Site[] {
  const uses = mentions.map((mention) => ({ ...mention, ...findEnclosingConstruct(mention.path) }));
  const chainOf = (use: Use): number => {
    const branch = findEnclosingIf(use);
    return (branch ? getChainHead(branch) : use.code).id;
  };
  return [...Map.groupBy(uses, ({ union }) => union).values()]
    .flatMap((ofUnion) => [...Map.groupBy(ofUnion, chainOf).values()])
    .map((group) => {
      const first = group[0]!;
      if (first.form === "match") return createSite(group, classifyMatch(first.code, group));
      const branches = group
        .flatMap((use) => findEnclosingIf(use) ?? [])
        .toSorted((a, b) => a.position.line - b.position.line);
      const isChain = new Set(branches.map(({ id }) => id)).size > 1;
      return createSite(group, isChain ? { code: branches[0]!, form: "if chain", role: "dispatch" } : first);
    })
    .toSorted((a, b) => a.line - b.line || a.column - b.column);
}
