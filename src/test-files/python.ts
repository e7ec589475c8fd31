import type { SgNode } from "@ast-grep/napi";
import { parseText, getNodePosition } from "../source/syntax-tree.js";
import type { DeclaredTest } from "./declared-test.js";

const skipMark = /(?:^@|\b(?:mark|unittest)\.)(skip(?:if|If|Unless)?|xfail|expectedFailure)\b/;
const skipCall = /^(pytest\.(skip|xfail|importorskip)|self\.skipTest)$/;

const getChildrenOfKind = (node: SgNode | null, kind: string) =>
  node?.children().filter((child) => child.kind() === kind) ?? [];

/** Returns the assignments that are direct children of a module or a class. */
const getAssignments = (scope: SgNode) =>
  getChildrenOfKind(scope.field("body") ?? scope, "expression_statement").flatMap((statement) =>
    getChildrenOfKind(statement, "assignment"),
  );

/** Returns the tests of pytest and unittest in `text`. */
export function findPythonTests(text: string): DeclaredTest[] {
  const root = parseText("python", text);
  const assignedMarks = new Map(getAssignments(root).map((node) => [`@${node.field("left")!.text()}`, node.text()]));
  const getMarks = (scope: SgNode) => [
    ...getChildrenOfKind(scope.parent(), "decorator").map((node) => assignedMarks.get(node.text()) ?? node.text()),
    ...getAssignments(scope).flatMap((node) => (node.field("left")!.text() === "pytestmark" ? node.text() : [])),
  ];
  const skippingScopeIds = root
    .findAll({ rule: { kind: "call" } })
    .filter((call) => skipCall.test(call.field("function")!.text()))
    .map((call) => (call.ancestors().find((node) => node.kind() === "function_definition") ?? root).id());

  return root
    .findAll({ rule: { kind: "function_definition" } })
    .filter((test) => test.field("name")!.text().startsWith("test"))
    .filter((test) => !test.ancestors().some((node) => node.kind() === "function_definition"))
    .map((test) => {
      const classes = test.ancestors().filter((node) => node.kind() === "class_definition");
      const [mark] = [test, ...classes, root].flatMap(getMarks).flatMap((node) => skipMark.exec(node)?.[1] ?? []);
      const callsSkip = skippingScopeIds.includes(test.id()) || skippingScopeIds.includes(root.id());
      return {
        groups: classes.map((node) => node.field("name")!.text()).toReversed(),
        title: test.field("name")!.text(),
        line: getNodePosition(test).line,
        skipReason: mark ? `is marked ${mark}` : callsSkip ? "calls skip" : undefined,
      };
    });
}
