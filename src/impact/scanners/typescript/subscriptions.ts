import { ts } from "ts-morph";
import { createSite } from "./site.js";
import { isMember, type NamedCall, parseNamedCall, findCalledUnions } from "./named-calls.js";
import type { MemberLookupFinder } from "./member-lookup.js";

const subscribeVerbPattern =
  /^(?:once|(?:on|subscribe|listen|handle|register|waitFor|use)(?:[A-Z]\w*)?|(?:add|prepend|set)\w*(?:Listener|Handler))$/;

const isSubscription = ({ node, verb }: NamedCall) =>
  subscribeVerbPattern.test(verb) || (verb === "set" && node.arguments.some(ts.isFunctionLike));

/** `on("method", …)` calls. Those on one receiver in one function are one site, as the arms of a switch are. */
export const findSubscriptions: MemberLookupFinder = (node, context) => {
  const first = context.claimed.has(node) ? undefined : parseNamedCall(node, context);
  if (!first || !isSubscription(first) || !context.unions.mayBeMemberName(first.name, context.file)) return undefined;

  const calls: NamedCall[] = [];
  const visit = (current: ts.Node): void => {
    if (ts.isFunctionLike(current)) return;
    current.forEachChild(visit);
    const call = parseNamedCall(current, context);
    if (call?.receiver !== first.receiver || !isSubscription(call)) return;
    calls.push(call);
    context.claimed.add(current);
  };
  (ts.findAncestor(node, ts.isFunctionLike) ?? context.file).forEachChild(visit);

  return findCalledUnions(calls, context).map((union) => {
    const memberCalls = calls.filter(({ name }) => union.members.length === 0 || isMember(union, name));
    const role = new Set(memberCalls.map(({ name }) => name)).size > 1 ? "dispatch" : "test";
    const form = role === "dispatch" ? "subscriptions" : "subscription";
    // A method may be subscribed to before the union has it.
    return createSite(
      memberCalls[0]!.node,
      union,
      { form, role, named: calls.map(({ name }) => name) },
      memberCalls.at(-1)!.node,
    );
  });
};
