import { ts } from "ts-morph";
import type { Role, Site } from "../../scan.js";
import { isReachable, ControlFlowWalker } from "./control-flow.js";
import { hasNeverCheck } from "./never-checks.js";
import type { Scrutinee } from "./member-tests.js";
import { type ScanContext, createSite } from "./site.js";

/** Tests whether the compiler reports type errors in `file`. */
export function isChecked({ file, options }: ScanContext): boolean {
  const header = file.text.slice(0, file.statements[0]?.getStart());
  if (header.includes("@ts-nocheck")) return false;
  return !/\.[cm]?jsx?$/.test(file.fileName) || options.checkJs === true || header.includes("@ts-check");
}

/**
 * Returns "here" if a `never` check is the fallback of the statements from `first` to `last`, and "later" if a new
 * member reaches one only after another test.
 */
export function findNeverCheck(
  first: ts.Statement,
  last: ts.Node,
  scrutinee: Scrutinee,
  context: ScanContext,
): "here" | "later" | undefined {
  if (!isChecked(context)) return undefined;
  const walk = new ControlFlowWalker(context, scrutinee);
  walk.walkToFunctionEnd(first);
  const index = walk.executedNodes.findIndex((node) => hasNeverCheck(node, scrutinee, context));
  if (index < 0) return undefined;
  const isOwn = (node: ts.Node) =>
    ts.isSwitchStatement(first) ? node === first : ts.isIfStatement(node) && node.end <= last.end;
  return walk.scrutineeTests.some(({ node, at }) => at <= index && !isOwn(node)) ? "later" : "here";
}

/** Creates the site from `first` to `last`. Its role is "test" if a new member cannot reach it. */
export function createScrutineeSite(
  scrutinee: Scrutinee,
  [first, last]: readonly [ts.Node, ts.Node],
  { form: baseForm, role, names }: { form: string; role: Role; names: readonly string[] },
  context: ScanContext,
): Site {
  const form = scrutinee.widening === "untyped" ? `untyped ${baseForm}` : baseForm;
  if (role === "test" || !isReachable(first, scrutinee, context)) {
    return createSite(first, scrutinee.union, { form, role: "test", named: names }, last);
  }
  // Members that earlier code has handled count as referenced by this site.
  return createSite(first, scrutinee.union, { form, role, named: [...names, ...scrutinee.excluded] }, last);
}
