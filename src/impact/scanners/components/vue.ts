import { type CompilerError, parse, type SFCTemplateBlock } from "@vue/compiler-sfc";
import { ts } from "ts-morph";
import type { ModuleWriter } from "./module-writer.js";
import { findTopLevelNames, findVariableNames, parseScript } from "./script-bindings.js";

type TemplateNode = NonNullable<SFCTemplateBlock["ast"]>["children"][number];
type ElementNode = Extract<TemplateNode, { tag: string }>;
type Directive = Extract<ElementNode["props"][number], { modifiers: unknown }>;
type Expression = NonNullable<Directive["exp"]>;

/** The value of `NodeTypes.INTERPOLATION`, an enum that `@vue/compiler-sfc` does not export. */
const interpolationType = 5;
const structuralDirectives = new Set(["if", "else-if", "else", "for", "slot"]);

/** Translates the Vue single-file component in `writer.source`. */
export function translateVue(writer: ModuleWriter): void {
  const { descriptor, errors } = parse(writer.source, { sourceMap: false, filename: writer.file });
  // An error without a location says that the file has no block, so there is nothing to miss.
  const syntaxError = errors.find((error): error is CompilerError => "loc" in error);
  if (syntaxError) writer.reportUnscanned(syntaxError.message, syntaxError.loc?.start.offset ?? 0);

  const scripts = [descriptor.script, descriptor.scriptSetup].filter((script) => script !== null);
  for (const { content, loc, lang } of scripts) writer.writeScript(content, loc.start.offset, lang);

  const { template } = descriptor;
  if (!template) return;
  if (!template.ast || (template.lang ?? "html") !== "html") {
    const attribute = template.src ? `src="${template.src}"` : `lang="${template.lang}"`;
    writer.reportUnscanned(`there is no scanner for <template ${attribute}>.`, template.loc.start.offset);
    return;
  }
  writer.writeSynthetic("async function template() {\n");
  writeTemplateScope(writer, parseScript(scripts.map(({ content }) => content).join("\n;\n")), template.content);
  writeChildren(writer, template.ast.children);
  writer.writeSynthetic("}}\n");
}

/** Opens a block that declares the props, and the script's variables with their refs unwrapped. */
function writeTemplateScope(writer: ModuleWriter, script: ts.SourceFile, templateText: string): void {
  const scriptNames = findTopLevelNames(script);
  const calledNames = new Set(templateText.match(/(?<![\w$])[\w$]+(?=\()/g));
  // Functions and constants keep their declarations, so that calls and values can be traced to them.
  const names = [...findVariableNames(templateText).difference(calledNames)].filter((name) => !/^[A-Z$]/.test(name));
  const variables = names.filter((name) => scriptNames.has(name)).join(", ");
  const props = names.filter((name) => !scriptNames.has(name)).join(", ");
  writer.writeSynthetic(`const $props = ${findPropsDefinition(script) ?? "defineProps()"};\n`);
  writer.writeSynthetic(`const __variables = __unwrapRefs({ ${variables} });\n`);
  writer.writeSynthetic(`{ const { ${variables} } = __variables; const { ${props} } = $props;\n`);
}

/** Returns the `defineProps` call of `node`, or an equivalent call for the `props` option. */
function findPropsDefinition(node: ts.Node): string | undefined {
  if (ts.isCallExpression(node) && node.expression.getText() === "defineProps") return node.getText();
  if (ts.isPropertyAssignment(node)) {
    const isPropsOption = node.name.getText() === "props" && ts.findAncestor(node, ts.isExportAssignment);
    return isPropsOption ? `defineProps(${node.initializer.getText()})` : undefined;
  }
  return ts.isFunctionLike(node) ? undefined : node.forEachChild(findPropsDefinition);
}

function writeChildren(writer: ModuleWriter, children: readonly TemplateNode[]): void {
  let isInChain = false;
  for (const child of children) {
    if (child.type === interpolationType) writeStatement(writer, child.content);
    if ("tag" in child) isInChain = writeElement(writer, child, isInChain);
    else if (child.type === interpolationType) isInChain = false;
  }
}

/** Writes `element` as a block. Returns true if a `v-else-if` or `v-else` may follow it. */
function writeElement(writer: ModuleWriter, element: ElementNode, isInChain: boolean): boolean {
  const directives = element.props.filter((prop) => "modifiers" in prop);
  const findDirective = (name: string) => directives.find((directive) => directive.name === name);
  const condition = (findDirective("if") ?? findDirective("else-if"))?.exp;
  const loop = findDirective("for")?.forParseResult;
  const slotProps = findDirective("slot")?.exp;
  const startOffset = element.loc.start.offset;

  writer.tagOffset = startOffset;
  if (isInChain && (findDirective("else-if") ?? findDirective("else"))) writer.writeSyntax("else ", startOffset);
  if (condition) {
    writer.writeSyntax("if (", startOffset);
    writeExpression(writer, condition);
    writer.writeSynthetic("\n) ");
  }
  // The leading empty statement keeps a nested `v-if` from being read as an `else if` of this chain.
  writer.writeSynthetic("{ ;\n");
  if (loop) {
    writer.writeSynthetic("for (const ");
    if (loop.value) writeExpression(writer, loop.value);
    else writer.writeSynthetic("__item");
    writer.writeSynthetic(" of __iterate(");
    writeExpression(writer, loop.source);
    writer.writeSynthetic(")) ");
  }
  writer.writeSynthetic("{\n");
  for (const { name, exp } of directives) {
    if (exp && name === "on") writeEventHandler(writer, exp);
    else if (exp && !structuralDirectives.has(name)) writeStatement(writer, exp);
  }
  if (slotProps) {
    writer.writeSynthetic("{ const ");
    writeExpression(writer, slotProps);
    writer.writeSynthetic(" = defineProps();\n");
  }
  writer.tagOffset = undefined;
  writeChildren(writer, element.children);
  writer.writeSyntax(slotProps ? "}}}\n" : "}}\n", element.loc.end.offset - 1);
  return condition !== undefined;
}

/** A handler is a list of statements, unless it is a function expression or an object of handlers. */
function writeEventHandler(writer: ModuleWriter, handler: Expression): void {
  if (/^\s*(?:\{|(?:async\s+)?function\b)/.test(handler.loc.source)) return writeStatement(writer, handler);
  writer.writeSynthetic("(async ($event) => {");
  writeExpression(writer, handler);
  writer.writeSynthetic("\n});\n");
}

function writeStatement(writer: ModuleWriter, expression: Expression): void {
  if (expression.loc.source.trim() === "") return;
  writer.writeSynthetic("(");
  writeExpression(writer, expression);
  writer.writeSynthetic("\n);\n");
}

function writeExpression(writer: ModuleWriter, expression: Expression): void {
  // Unlike the source text, `content` has its HTML entities decoded.
  const code = "content" in expression ? expression.content : expression.loc.source;
  writer.writeSource(code, expression.loc.start.offset);
}
