import { ts } from "ts-morph";
import type { DeclaredUnion } from "../../scan.js";
import { parseAccess, getConstantValue, getLiteralValue, getUnionParts, unwrapCasts } from "./syntax.js";
import { getTypeAnnotation, TypeOrigins } from "./type-origins.js";
import type { MemberLookupContext } from "./member-lookup.js";

/** A call such as `client.on("warning", …)`, whose first argument may name a member. */
export interface NamedCall {
  node: ts.CallExpression;
  verb: string;
  /** The source text of the receiver, without the earlier calls of a chain. */
  receiver: string;
  name: string;
}

/** Streams, sockets and processes have these events too, so they do not identify a union. */
const commonEventPattern = /^(?:error|warning|message|data|close|end|exit|open|ready|connect|disconnect|initialized?)$/;
const peerNamePattern = /client|rpc|conn(?:ection)?\b|server|peer|transport|notif/i;

/**
 * Returns the value of a string literal or of a capitalized constant, without requesting the type of other expressions.
 */
export function getStringArgument(expression: ts.Expression, checker: ts.TypeChecker): string | undefined {
  const node = unwrapCasts(expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  const root = parseAccess(node)?.object ?? node;
  return ts.isIdentifier(root) && /^[A-Z]/.test(root.text) ? getConstantValue(node, checker) : undefined;
}

/** Parses `node` as a call whose first argument is a constant string. */
export function parseNamedCall(node: ts.Node, { checker }: MemberLookupContext): NamedCall | undefined {
  if (!ts.isCallExpression(node) || !node.arguments[0]) return undefined;
  const name = getStringArgument(node.arguments[0], checker);
  if (name === undefined) return undefined;
  const method = parseAccess(node.expression);
  const verb = method?.field ?? (ts.isIdentifier(node.expression) ? node.expression.text : "");
  let receiver = method?.object;
  while (receiver && ts.isCallExpression(receiver) && parseAccess(receiver.expression)?.field === verb) {
    receiver = parseAccess(receiver.expression)!.object;
  }
  return { node, verb, receiver: receiver?.getText() ?? "", name };
}

/** Returns the unions whose members `calls` reference, by the type of the parameter or, without one, by heuristics. */
export function findCalledUnions(calls: readonly NamedCall[], context: MemberLookupContext): DeclaredUnion[] {
  const untyped: NamedCall[] = [];
  const typed = calls.flatMap((call) => {
    const unions = context.unions.mayBeMemberName(call.name, context.file) ? findParameterUnions(call, context) : [];
    if (!unions) untyped.push(call);
    return unions ?? [];
  });
  const evident = context.findUnionsByMember(untyped.map(({ name }) => name)).filter(({ union, tag }) => {
    const memberCalls = untyped.filter(({ name }) => isMember(union, name));
    const isEvident = ({ name, verb, receiver }: NamedCall) =>
      name.includes("/") ||
      /notif|request/i.test(verb) ||
      (!commonEventPattern.test(name) &&
        (peerNamePattern.test(receiver) || new Set(memberCalls.map((call) => call.name)).size > 1));
    return tag === "method" && memberCalls.some(isEvident);
  });
  return [...new Set([...typed, ...evident.map(({ union }) => union)])];
}

/** Tests whether `union` has a member called `name`. */
export const isMember = (union: DeclaredUnion, name: string): boolean =>
  union.members.some((member) => member.name === name);

/** Returns the unions whose tags the first parameter accepts, or undefined if it accepts any string. */
function findParameterUnions({ node, name }: NamedCall, context: MemberLookupContext): DeclaredUnion[] | undefined {
  const { checker } = context;
  const annotation = getTypeAnnotation(checker.getResolvedSignature(node)?.declaration?.parameters[0]);
  const origins = new TypeOrigins(context).findValueOrigins(annotation).filter(({ kind }) => kind === "tag");
  if (origins.length > 0) {
    return origins.map(({ union }) => union).filter((union) => union.members.length === 0 || isMember(union, name));
  }
  // The callee's own type has the type arguments of its class filled in.
  const accepted = checker
    .getTypeAtLocation(node.expression)
    .getNonNullableType()
    .getCallSignatures()
    .flatMap(({ parameters }) => parameters.slice(0, 1).map((parameter) => checker.getTypeOfSymbol(parameter)))
    .flatMap((type) => getUnionParts(checker.getBaseConstraintOfType(type) ?? type));
  const names = new Set(accepted.map(getLiteralValue));
  if (!names.has(name)) return undefined;
  return context
    .findUnionsByMember([name])
    .map(({ union }) => union)
    .filter(
      ({ members }) => members.filter((member) => names.has(member.name)).length > Math.max(1, members.length / 2),
    );
}
