import { ts } from "ts-morph";
import type { Call, FlowIndex } from "./flow-index.js";
import { parseAccess, findDeclaration, getBoundField, isInStandardLibrary, unwrapCasts } from "./syntax.js";

/** The value at `fieldPath` inside `node`, which is an expression or a declaration. */
export interface FlowNode {
  node: ts.Node;
  fieldPath: readonly string[];
  /** The call whose result is being traced. Parameters of its callee take their values from this call alone. */
  frame?: { call: Call; callee: ts.Node; outer: FlowNode["frame"] } | undefined;
}

/** The entry of a `fieldPath` that stands for any element of an array. */
const anyElement = "[]";

/** Bounds the trace through recursive structures, such as `node = node.parent`. */
const maxFieldPathLength = 4;
const identityMethods = new Set(["toString", "valueOf", "trim", "filter", "slice", "toSorted", "toReversed"]);
const choiceOperators = new Set([
  ts.SyntaxKind.QuestionQuestionToken,
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.AmpersandAmpersandToken,
]);

/** Traces a value backwards through variables, parameters, properties and calls. */
export class FlowTracer {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly index: FlowIndex,
  ) {}

  /** Calls `isSource` on each expression that can flow into `start`. The trace stops at those that it accepts. */
  trace(start: ts.Expression, isSource: (expression: ts.Expression, fieldPath: readonly string[]) => boolean): void {
    const visitedPaths = new Map<ts.Node, Set<string>>();
    const queue: FlowNode[] = [{ node: start, fieldPath: [] }];
    for (const current of queue) {
      const { node, fieldPath, frame } = current;
      const paths = visitedPaths.getOrInsert(node, new Set());
      const key = JSON.stringify([fieldPath, frame?.call.pos]);
      if (paths.has(key) || fieldPath.length > maxFieldPathLength) continue;
      paths.add(key);
      if (!ts.isExpression(node)) queue.push(...this.#findDeclarationInputs(current));
      else if (!isSource(node, fieldPath)) queue.push(...this.#findExpressionInputs(node, current));
    }
  }

  #findExpressionInputs(node: ts.Expression, current: FlowNode): FlowNode[] {
    const [field, ...remainingPath] = current.fieldPath;
    if (unwrapCasts(node) !== node) return moveTo(current, [unwrapCasts(node)]);
    if (ts.isAwaitExpression(node)) return moveTo(current, [node.expression]);
    if (ts.isConditionalExpression(node)) return moveTo(current, [node.whenTrue, node.whenFalse]);
    if (ts.isBinaryExpression(node) && choiceOperators.has(node.operatorToken.kind)) {
      return moveTo(current, [node.left, node.right]);
    }
    if (ts.isTemplateExpression(node)) {
      const [span, secondSpan] = node.templateSpans;
      const isConversion = !secondSpan && node.head.text === "" && span!.literal.text === "";
      return isConversion ? moveTo(current, [span!.expression]) : [];
    }
    if (ts.isIdentifier(node)) return moveTo(current, [findDeclaration(node, this.checker)]);
    const access = parseAccess(node);
    if (access) {
      const property = findDeclaration(node, this.checker);
      return [...moveTo(current, [property]), ...readField(current, access.object, access.field)];
    }
    if (ts.isElementAccessExpression(node)) return readField(current, node.expression, anyElement);
    if (ts.isCallExpression(node)) return this.#findCallInputs(node, current);
    if (ts.isObjectLiteralExpression(node) && field !== undefined) {
      return node.properties.flatMap((property) => {
        if (ts.isSpreadAssignment(property)) return moveTo(current, [property.expression]);
        const isSelected = !ts.isComputedPropertyName(property.name) && property.name.text === field;
        return isSelected ? moveTo(current, [property], remainingPath) : [];
      });
    }
    if (ts.isArrayLiteralExpression(node) && field !== undefined) {
      return node.elements.flatMap((element, index) => {
        if (ts.isSpreadElement(element)) return moveTo(current, [element.expression]);
        return field === anyElement || field === String(index) ? moveTo(current, [element], remainingPath) : [];
      });
    }
    return [];
  }

  #findCallInputs(call: ts.CallExpression, current: FlowNode): FlowNode[] {
    const [firstArgument] = call.arguments;
    const method = parseAccess(call.expression);
    if (ts.isIdentifier(call.expression) && call.expression.text === "String") return moveTo(current, [firstArgument]);
    if (method && identityMethods.has(method.field)) return moveTo(current, [method.object]);
    if (method?.field === "map" && firstArgument && ts.isFunctionLike(firstArgument) && current.fieldPath.length > 0) {
      return moveTo(current, findReturnedValues(firstArgument), current.fieldPath.slice(1));
    }
    const declaration = findDeclaration(call.expression, this.checker);
    const callee = (declaration as ts.VariableDeclaration | undefined)?.initializer ?? declaration;
    if (!callee || !ts.isFunctionLike(callee)) return [];
    const frame = { call, callee, outer: current.frame };
    return moveTo({ ...current, frame }, findReturnedValues(callee));
  }

  #findDeclarationInputs(current: FlowNode): FlowNode[] {
    const { node } = current;
    if (node.getSourceFile().isDeclarationFile) return [];
    if (ts.isGetAccessor(node)) return moveTo(current, findReturnedValues(node));
    if (ts.isShorthandPropertyAssignment(node)) {
      return moveTo(current, [this.checker.getShorthandAssignmentValueSymbol(node)?.valueDeclaration]);
    }
    const { initializer } = node as Partial<ts.VariableDeclaration>;
    const inputs = moveTo(current, [initializer, ...this.index.findAssignedValues(node as ts.Declaration)]);
    if (ts.isParameter(node)) inputs.push(...this.#findArguments(node, current));
    if (ts.isVariableDeclaration(node) && ts.isForOfStatement(node.parent.parent)) {
      inputs.push(...readField(current, node.parent.parent.expression, anyElement));
    }
    if (ts.isBindingElement(node)) {
      const pattern = node.parent;
      const field = ts.isArrayBindingPattern(pattern) ? String(pattern.elements.indexOf(node)) : getBoundField(node);
      inputs.push(
        ...(node.dotDotDotToken ? moveTo(current, [pattern.parent]) : readField(current, pattern.parent, field)),
      );
    }
    return inputs;
  }

  #findArguments(parameter: ts.ParameterDeclaration, current: FlowNode): FlowNode[] {
    const callee = parameter.parent;
    const index = callee.parameters.filter(({ name }) => name.getText() !== "this").indexOf(parameter);
    const { frame } = current;
    if (frame?.callee === callee) return moveTo({ ...current, frame: frame.outer }, [frame.call.arguments?.[index]]);

    const passedValues = this.index.findCalls(callee).map((call) => call.arguments?.[index]);
    const inputs = moveTo({ ...current, frame: undefined }, passedValues);
    // The first parameter of a callback of `forEach`, `map` and the like receives the elements of the array.
    const arrayCall = index === 0 && ts.isCallExpression(callee.parent) ? callee.parent : undefined;
    const method = arrayCall && parseAccess(arrayCall.expression);
    const methodDeclaration = method && findDeclaration(arrayCall.expression, this.checker);
    if (methodDeclaration && isInStandardLibrary(methodDeclaration))
      inputs.push(...readField(current, method.object, anyElement));
    return inputs;
  }
}

function moveTo(current: FlowNode, nodes: readonly (ts.Node | undefined)[], fieldPath = current.fieldPath): FlowNode[] {
  return nodes.filter((node) => node !== undefined).map((node) => ({ node, fieldPath, frame: current.frame }));
}

function readField(current: FlowNode, object: ts.Node, field: string): FlowNode[] {
  return moveTo(current, [object], [field, ...current.fieldPath]);
}

function findReturnedValues(callee: ts.SignatureDeclaration): ts.Expression[] {
  const { body } = callee as ts.FunctionLikeDeclaration;
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  const values: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) values.push(node.expression);
    else if (!ts.isFunctionLike(node) && !ts.isExpression(node)) node.forEachChild(visit);
  };
  visit(body);
  return values;
}
