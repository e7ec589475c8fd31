import { type SyntaxNode, splitPath } from "./syntax-node.js";

/** One step into a pattern: through a constructor, to one of its parts. */
interface Step {
  shape: string;
  /** A field name, or a tuple index counted from the start and from the end. */
  part: string | { fromStart: number | undefined; fromEnd: number | undefined };
}

const transparentKinds = ["match_pattern", "reference_pattern", "ref_pattern", "mut_pattern", "captured_pattern"];
const isRest = ({ text }: SyntaxNode): boolean => text.endsWith("..");
const getConstructorName = (pattern: SyntaxNode): string =>
  splitPath(pattern.field("type")?.text ?? "").at(-1) ?? pattern.kind;

function getSubpatterns(pattern: SyntaxNode): SyntaxNode[] {
  const parts = pattern.children.filter((child) => child.node.isNamed() || child.kind === "_");
  return pattern.field("type") ? parts.slice(1) : parts;
}

/** Returns the inner patterns of an or-pattern or of a wrapper pattern, and otherwise undefined. */
function getAlternatives(pattern: SyntaxNode): SyntaxNode[] | undefined {
  if (pattern.kind === "or_pattern") return getSubpatterns(pattern);
  if (pattern.kind === "match_pattern") return getSubpatterns(pattern).slice(0, 1);
  if (transparentKinds.includes(pattern.kind)) return getSubpatterns(pattern).slice(-1);
  if (pattern.kind === "tuple_pattern" && pattern.children.length === 3 && !isRest(pattern.children[1]!))
    return getSubpatterns(pattern);
  return undefined;
}

const isWildcard = ({ kind, text }: SyntaxNode): boolean =>
  kind === "_" || (kind === "identifier" && !/^\p{Lu}/u.test(text));

/** Returns the whole pattern that contains `path`, or `path` itself in an expression. */
export function getOutermostPattern(path: SyntaxNode): SyntaxNode {
  let pattern = path;
  while (pattern.parent?.kind.endsWith("_pattern") && !pattern.isField("condition")) pattern = pattern.parent;
  return pattern;
}

/** Returns the steps from the root of a pattern to the value that `path` is matched against. */
export function getPatternPosition(path: SyntaxNode): Step[] {
  const steps: Step[] = [];
  let inner = path.isField("type") ? path.parent! : path;
  for (let outer = inner.parent; outer?.kind.endsWith("_pattern"); inner = outer, outer = outer.parent) {
    if (outer.kind === "field_pattern" || getAlternatives(outer)) continue;
    const parts = getSubpatterns(outer);
    const index = parts.findIndex(({ id }) => id === inner.id);
    const rest = parts.findIndex(isRest);
    const tupleIndex = {
      fromStart: rest < 0 || index < rest ? index : undefined,
      fromEnd: index > rest ? index - parts.length : undefined,
    };
    steps.unshift({ shape: getConstructorName(outer), part: inner.field("name")?.text ?? tupleIndex });
  }
  return steps;
}

function findSubpattern(parts: SyntaxNode[], part: Step["part"]): SyntaxNode | undefined {
  if (typeof part === "string") return parts.find((field) => field.field("name")?.text === part);
  const rest = parts.findIndex(isRest);
  const { fromStart, fromEnd } = part;
  if (fromStart !== undefined && (rest < 0 || fromStart < rest)) return parts[fromStart];
  return fromEnd !== undefined && parts.length + fromEnd > rest ? parts.at(fromEnd) : undefined;
}

function matchesAnything(pattern: SyntaxNode): boolean {
  if (isWildcard(pattern) || isRest(pattern)) return true;
  if (pattern.kind === "field_pattern") return [pattern.field("pattern")].every((it) => !it || matchesAnything(it));
  const isProduct = pattern.kind === "tuple_pattern" || pattern.field("type")?.kind === "type_identifier";
  return (
    getAlternatives(pattern)?.some(matchesAnything) ?? (isProduct && getSubpatterns(pattern).every(matchesAnything))
  );
}

type Coverage = "always" | "sometimes";

/**
 * Returns, for each alternative of `pattern` that accepts a new variant at a position, whether it does so
 * unconditionally.
 */
export function getCoverage(pattern: SyntaxNode, [step, ...deeper]: readonly Step[]): Coverage[] {
  if (isWildcard(pattern)) return ["always"];
  const alternatives = getAlternatives(pattern);
  if (alternatives) return alternatives.flatMap((it) => getCoverage(it, step ? [step, ...deeper] : []));
  if (!step || !pattern.kind.endsWith("_pattern") || getConstructorName(pattern) !== step.shape) return [];
  const parts = getSubpatterns(pattern);
  const part = findSubpattern(parts, step.part);
  const inner = part?.kind === "field_pattern" ? part.field("pattern") : part;
  const coverage: Coverage[] = inner ? getCoverage(inner, deeper) : ["always"];
  return parts.every((other) => other === part || matchesAnything(other)) ? coverage : coverage.map(() => "sometimes");
}
