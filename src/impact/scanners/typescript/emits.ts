import { ts } from "ts-morph";
import { createSite } from "./site.js";
import { getStringArgument, parseNamedCall, findCalledUnions } from "./named-calls.js";
import { unwrapCasts } from "./syntax.js";
import { findExpectedTypes } from "./expected-types.js";
import type { UnionMatch } from "./unions-types.js";
import type { MemberLookupContext, MemberLookupFinder } from "./member-lookup.js";

const sendVerbPattern =
  /^(?:emit|notify|send|request|publish|broadcast|dispatch|fire|post|call)(?:[A-Z]\w*)?$|^notification$/;

/** Finds calls that send a member by name, such as `notify("method", …)`. */
export const findEmittingCalls: MemberLookupFinder = (node, context) => {
  const call = parseNamedCall(node, context);
  if (!call || !sendVerbPattern.test(call.verb)) return undefined;
  return findCalledUnions([call], context).map((union) =>
    createSite(node, union, { form: `call of ${call.verb}`, role: "emit", named: [call.name] }),
  );
};

/** Finds object literals whose contextual type is a member of a union. */
export const findEmittedObjects: MemberLookupFinder = (node, context) => {
  if (!ts.isObjectLiteralExpression(node) || context.claimed.has(node)) return undefined;
  return node.properties.filter(ts.isPropertyAssignment).flatMap(({ name, initializer }) => {
    const named = getPossibleStrings(initializer, context).filter((value) =>
      context.unions.mayBeMemberName(value, context.file),
    );
    if (named.length === 0 || ts.isComputedPropertyName(name)) return [];
    return findExpectedUnions(node, named, context)
      .filter(({ kind, tag }) => kind === "value" && tag === name.text)
      .map(({ union }) => createSite(node, union, { form: "object literal", role: "emit", named }));
  });
};

function getPossibleStrings(expression: ts.Expression, context: MemberLookupContext): string[] {
  const node = unwrapCasts(expression);
  if (ts.isConditionalExpression(node))
    return [node.whenTrue, node.whenFalse].flatMap((arm) => getPossibleStrings(arm, context));
  const name = getStringArgument(node, context.checker);
  return name === undefined ? [] : [name];
}

function findExpectedUnions(
  node: ts.Expression,
  named: string[],
  { checker, unions }: MemberLookupContext,
): UnionMatch[] {
  const type = checker.getContextualType(node);
  const matches = type ? unions.matchType(checker.getAwaitedType(type) ?? type) : [];
  if (matches.length > 0) return matches;
  const [annotation] = findExpectedTypes(node, checker);
  return annotation ? unions.matchTypeNode(annotation, named) : [];
}
