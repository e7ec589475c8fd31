import { ts } from "ts-morph";
import { parseAccess, unwrapExpression, findDeclaration, resolveAlias } from "./syntax.js";

/** A call, with or without `new`. */
export type Call = ts.CallExpression | ts.NewExpression;

const { SyntaxKind } = ts;
const assignmentOperators = new Set([
  SyntaxKind.EqualsToken,
  SyntaxKind.QuestionQuestionEqualsToken,
  SyntaxKind.BarBarEqualsToken,
]);

/** Finds the calls of a function and the values assigned to a variable or a property, across the scanned files. */
export class FlowIndex {
  /** Keyed by name, so that only the candidates of a query have to be resolved by the type checker. */
  readonly #callsByName = new Map<string, Call[]>();
  readonly #assignmentsByName = new Map<string, ts.BinaryExpression[]>();

  constructor(
    private readonly checker: ts.TypeChecker,
    sourceFiles: readonly ts.SourceFile[],
  ) {
    const pendingNodes: ts.Node[] = [...sourceFiles];
    for (let node = pendingNodes.pop(); node; node = pendingNodes.pop()) {
      if (ts.isCallOrNewExpression(node)) {
        this.#callsByName.getOrInsert(this.#getReferencedName(node.expression), []).push(node);
      } else if (ts.isBinaryExpression(node) && assignmentOperators.has(node.operatorToken.kind)) {
        this.#assignmentsByName.getOrInsert(this.#getReferencedName(node.left), []).push(node);
      }
      node.forEachChild((child) => void pendingNodes.push(child));
    }
  }

  /** Returns the right-hand side of each assignment to `declaration`. */
  findAssignedValues(declaration: ts.Declaration): ts.Expression[] {
    const assignments = this.#assignmentsByName.get(getDeclaredName(declaration)) ?? [];
    return assignments
      .filter(({ left }) => findDeclaration(left, this.checker) === declaration)
      .map(({ right }) => right);
  }

  /** Returns the calls that can run `callee`: direct ones, and those through an interface or a callback parameter. */
  findCalls(callee: ts.SignatureDeclaration): Call[] {
    return this.#findCallTargets(callee).flatMap((target) => {
      const candidates = this.#callsByName.get(getDeclaredName(target)) ?? [];
      return candidates.filter((call) => this.#resolveSymbol(call.expression)?.declarations?.includes(target));
    });
  }

  /** Returns the declarations through whose names `callee` can be called. */
  #findCallTargets(callee: ts.SignatureDeclaration): ts.Declaration[] {
    if (ts.isConstructorDeclaration(callee)) return [callee.parent];
    const isFunctionValue = ts.isArrowFunction(callee) || ts.isFunctionExpression(callee);
    const owner = isFunctionValue ? ts.findAncestor(callee.parent, isOwnerOrStatement)! : callee;
    const targets: ts.Node[] = [callee, owner, ...this.#findImplementedMembers(owner)];
    if (isFunctionValue) {
      const signature = this.checker.getContextualType(callee)?.getNonNullableType().getCallSignatures()[0];
      if (signature?.declaration) targets.push(signature.declaration.parent);
    }
    return [...new Set(targets as ts.Declaration[])].filter((target) => getDeclaredName(target) !== "");
  }

  /** Returns the members of interfaces and base classes that `member` implements or overrides. */
  #findImplementedMembers(member: ts.Node): ts.Declaration[] {
    const { parent } = member;
    const baseTypes: (ts.Type | undefined)[] = [];
    if (ts.isObjectLiteralExpression(parent)) baseTypes.push(this.checker.getContextualType(parent));
    if (ts.isClassLike(parent)) {
      const baseNodes = (parent.heritageClauses ?? []).flatMap((clause) => clause.types);
      baseTypes.push(...baseNodes.map((node) => this.checker.getTypeAtLocation(node)));
    }
    const name = getDeclaredName(member as ts.Declaration);
    return baseTypes.flatMap((type) => type?.getNonNullableType().getProperty(name)?.declarations ?? []);
  }

  #resolveSymbol(reference: ts.Expression): ts.Symbol | undefined {
    return resolveAlias(this.checker.getSymbolAtLocation(unwrapExpression(reference)), this.checker);
  }

  /** An import may rename an identifier, so the name is that of its declaration. */
  #getReferencedName(reference: ts.Expression): string {
    const node = unwrapExpression(reference);
    if (!ts.isIdentifier(node)) return parseAccess(node)?.field ?? "";
    const declaration = findDeclaration(node, this.checker);
    return declaration ? getDeclaredName(declaration) : "";
  }
}

function getDeclaredName(declaration: ts.Declaration): string {
  const { name } = declaration as ts.NamedDeclaration;
  if (name) return ts.isMemberName(name) || ts.isStringLiteralLike(name) ? name.text : "";
  return ts.isFunctionDeclaration(declaration) || ts.isExportAssignment(declaration) ? "default" : "";
}

const isOwnerOrStatement = (node: ts.Node): boolean =>
  ts.isVariableDeclaration(node) ||
  ts.isPropertyDeclaration(node) ||
  ts.isPropertyAssignment(node) ||
  ts.isStatement(node);
