import { ts } from "ts-morph";
import type { DeclaredTest } from "./declared-test.js";
import { getDescendants, createTitleMatcher, getTitle, getCalleeNames } from "./javascript-syntax.js";

const suiteName = /^[xf]?(describe|suite|context)$|^describe[A-Z_]/;
const testName = /^[xf]?(it|test|specify)$|^(it|test)[A-Z_]|(Test|_test)$/;
const skipName = /^(skip|skipIf|runIf|if|todo|todoIf|fixme|ignore|fails|failing|x(it|test|specify|describe|context))$/;
const onlyName = /^(only|fit|fdescribe)$/;
const nonDeclaringName = /^(step|extend|use|(before|after)(Each|All)?)$/;

/** A call that declares a test or a suite. */
interface Block {
  call: ts.CallExpression;
  title: string;
  isSuite: boolean;
  /** This block and the enclosing ones, outermost first. */
  chain: Block[];
  skipReason: string | undefined;
  isOnly: boolean;
}

/** Returns the tests of Vitest, Jest, Mocha, Playwright, Deno and node:test in `text`. */
export function findJavascriptTests(file: string, text: string): DeclaredTest[] {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const nodes = getDescendants(source);
  const aliases = new Map<string, ts.Node>();
  for (const node of nodes) {
    const aliased = ts.isVariableDeclaration(node) ? node.initializer : ts.isImportSpecifier(node) && node.propertyName;
    if (aliased) aliases.set((node as ts.NamedDeclaration).name!.getText(), aliased);
  }

  const blocks = new Map<ts.Node, Block>();
  for (const call of nodes.filter(ts.isCallExpression)) {
    const block = parseBlock(call, getCalleeNames(call.expression, aliases));
    if (!block) continue;
    const parent = ts.findAncestor(call, (node) => blocks.has(node));
    block.chain = [...(parent ? blocks.get(parent)!.chain : []), block];
    blocks.set(call, block);
  }

  const getLine = ({ call }: Block) => source.getLineAndCharacterOfPosition(call.getStart()).line + 1;
  const onlyBlocks = [...blocks.values()].filter(({ isOnly }) => isOnly);
  const literals = new Set(nodes.filter(ts.isLiteralExpression).map((literal) => literal.text));
  return [...blocks.values()]
    .filter(({ isSuite }) => !isSuite)
    .map((block) => {
      const { title, chain, call } = block;
      const suite = chain.find((outer) => outer !== block && outer.skipReason);
      // An `only` inside a suite that is itself marked `only` isNestedIn the run further.
      const nearestOnly = chain.findLast(({ isOnly }) => isOnly);
      const excludingBlock = onlyBlocks.find(
        (other) => !other.chain.includes(block) && (!nearestOnly || isNestedIn(other, nearestOnly)),
      );
      return {
        groups: chain.slice(0, -1).map((outer) => outer.title),
        title,
        line: getLine(block),
        skipReason:
          block.skipReason ??
          (suite && `is inside "${suite.title}", which ${suite.skipReason}`) ??
          (excludingBlock && `is excluded by the only on line ${getLine(excludingBlock)}`) ??
          (ts.findAncestor(call, ts.isIfStatement) && "is declared conditionally"),
        expandsTo: createTitleMatcher(title, literals),
      };
    });
}

const isNestedIn = (inner: Block, outer: Block) => inner !== outer && inner.chain.includes(outer);

function parseBlock(call: ts.CallExpression, calleeNames: string[]): Block | undefined {
  const isSuite = calleeNames.some((name) => suiteName.test(name));
  const isCalledAgain = ts.isCallExpression(call.parent) && call.parent.expression === call;
  const [first, ...rest] = call.arguments;
  if (!isSuite && !calleeNames.some((name) => testName.test(name))) return undefined;
  if (!first || isCalledAgain || calleeNames.some((name) => nonDeclaringName.test(name))) return undefined;

  const options = call.arguments.filter(ts.isObjectLiteralExpression).flatMap(({ properties }) => [...properties]);
  const getValue = (option: ts.ObjectLiteralElement) => (ts.isPropertyAssignment(option) ? option.initializer : option);
  const getName = (option: ts.ObjectLiteralElement) => option.name && (getTitle(option.name) ?? option.name.getText());
  const enabledOptions = options.filter((option) => getValue(option).kind !== ts.SyntaxKind.FalseKeyword);
  const modifiers = [...calleeNames, ...enabledOptions.flatMap((option) => getName(option) ?? [])];
  const skip = modifiers.find((name) => skipName.test(name));
  const nameOption = ts.isObjectLiteralExpression(first) && options.find((option) => getName(option) === "name");
  const hasBody =
    !!nameOption ||
    rest.some((argument) => !ts.isObjectLiteralExpression(argument) && !ts.isLiteralExpression(argument));
  // `pattern.test("text")` declares nothing.
  if (!hasBody && !skip && !ts.isIdentifier(call.expression)) return undefined;
  return {
    call,
    title: getTitle(nameOption ? getValue(nameOption) : first) ?? first.getText(),
    isSuite,
    chain: [],
    skipReason: skip ? `is marked ${skip}` : !hasBody ? "has no body" : callsSkip(call) ? "calls skip" : undefined,
    isOnly: modifiers.some((name) => onlyName.test(name)),
  };
}

/** Detects `context.skip()`, `this.skip()`, `({ skip }) => skip()` and Playwright's `test.skip()`. */
function callsSkip(call: ts.CallExpression): boolean {
  const body = call.arguments.find(ts.isFunctionLike) as ts.FunctionLikeDeclaration | undefined;
  if (!body) return false;
  const receivers = ["this", "test", ...body.parameters.map(({ name }) => name.getText())];
  const skips = new Set([
    "skip",
    ...receivers.flatMap((receiver) => ["skip", "todo", "fixme"].map((method) => `${receiver}.${method}`)),
  ]);
  return getDescendants(body)
    .filter(ts.isCallExpression)
    .filter((inner) => skips.has(inner.expression.getText()) && ts.findAncestor(inner, ts.isFunctionLike) === body)
    .some((inner) => !inner.arguments.some(ts.isFunctionLike));
}
