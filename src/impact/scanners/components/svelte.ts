import { type AST, parse } from "svelte/compiler";
import { ts } from "ts-morph";
import type { ModuleWriter } from "./module-writer.js";
import { findTopLevelNames, findVariableNames, parseScript } from "./script-bindings.js";

/** The parser gives every JavaScript node these offsets, which its ESTree types omit. */
interface SourceRange {
  start: number;
  end: number;
}

/** Translates the Svelte component in `writer.source`. */
export function translateSvelte(writer: ModuleWriter): void {
  let root: AST.Root;
  try {
    root = parse(blankStyles(writer.source), { modern: true });
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const { position } = error as { position?: [start: number, end: number] };
    writer.reportUnscanned(error.message.split("\n")[0]!, position?.[0] ?? 0);
    return;
  }
  const scriptTexts: string[] = [];
  for (const script of [root.module, root.instance].filter((block) => !!block)) {
    const { start, end } = script.content as unknown as SourceRange;
    scriptTexts.push(writer.source.slice(start, end));
    writer.writeScript(scriptTexts.at(-1)!, start, getScriptLanguage(script));
  }
  writeImplicitVariables(writer, parseScript(scriptTexts.join("\n;\n")));
  writer.writeSynthetic("async function template() ");
  writeFragment(writer, root.fragment);
}

/** The parser rejects SCSS and other preprocessed styles, so their text is replaced by spaces, which keeps offsets. */
function blankStyles(source: string): string {
  const styleBlock = /^([ \t]*<style\s[^>]*>)([^]*?)(?=<\/style>)/gm;
  return source.replace(styleBlock, (_block, startTag: string, styles: string) => startTag + " ".repeat(styles.length));
}

function getScriptLanguage({ attributes }: AST.Script): string | undefined {
  const value = attributes.find(({ name }) => name === "lang")?.value;
  const language = Array.isArray(value) && value[0]?.type === "Text" ? value[0].data : undefined;
  return language === "typescript" ? "ts" : language;
}

/** Declares the variables that Svelte declares implicitly: `$store` subscriptions and the targets of `$: name = value`. */
function writeImplicitVariables(writer: ModuleWriter, script: ts.SourceFile): void {
  const declaredNames = findTopLevelNames(script);
  for (const name of findVariableNames(writer.source)) {
    const isRune = /^\$(?:props|state|derived|bindable)$/.test(name);
    const isSubscription = name.startsWith("$") && !isRune && declaredNames.has(name.slice(1));
    if (isSubscription) writer.writeSynthetic(`const ${name} = __readStore(${name.slice(1)});\n`);
  }
  for (const { label, statement } of script.statements.filter(ts.isLabeledStatement)) {
    if (label.text !== "$" || !ts.isExpressionStatement(statement)) continue;
    const { expression } = statement;
    const isAssignment =
      ts.isBinaryExpression(expression) && expression.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    if (isAssignment && ts.isIdentifier(expression.left) && !declaredNames.has(expression.left.text)) {
      writer.writeSynthetic(`let ${expression.getText()};\n`);
    }
  }
}

function writeFragment(writer: ModuleWriter, fragment: AST.Fragment | null | undefined): void {
  // The leading empty statement keeps a nested `{#if}` from being read as an `else if` of the enclosing chain.
  writer.writeSynthetic("{ ;\n");
  for (const node of fragment?.nodes ?? []) writeNode(writer, node);
  writer.writeSynthetic("}\n");
}

function writeNode(writer: ModuleWriter, node: AST.TemplateNode): void {
  switch (node.type) {
    case "IfBlock":
      return writeIfBlock(writer, node);
    case "EachBlock":
      writer.writeSynthetic("for (const ");
      if (node.context) writeCode(writer, node.context);
      else writer.writeSynthetic("__item");
      writeCode(writer, node.expression, " of __iterate(", ")) ");
      writeFragment(writer, node.body);
      return writeFragment(writer, node.fallback);
    case "AwaitBlock":
      writeFragment(writer, node.pending);
      writeFragment(writer, node.catch);
      writer.writeSynthetic("{\n");
      if (node.value) writeCode(writer, node.value, "const ", " = ");
      writeCode(writer, node.expression, "await (", ");\n");
      writeFragment(writer, node.then);
      return writer.writeSynthetic("}\n");
    case "SnippetBlock":
      writeCode(writer, node.expression, "async function ", "(");
      for (const parameter of node.parameters) writeCode(writer, parameter, "", ", ");
      writer.writeSynthetic(") ");
      return writeFragment(writer, node.body);
    case "ConstTag":
    case "DeclarationTag":
      for (const { id, init } of node.declaration.declarations) {
        writeCode(writer, id, "let ");
        if (init) writeCode(writer, init, " = (", ")");
        writer.writeSynthetic(";\n");
      }
      return;
    case "LetDirective":
      return;
    default:
      return writeContents(writer, node);
  }
}

function writeIfBlock(writer: ModuleWriter, block: AST.IfBlock): void {
  writer.writeSyntax("if (", block.start);
  writeCode(writer, block.test, "", ") ");
  writeFragment(writer, block.consequent);
  writer.writeSynthetic("else ");
  const [next] = block.alternate?.nodes ?? [];
  if (next?.type === "IfBlock" && next.elseif) return writeIfBlock(writer, next);
  writer.writeSynthetic("{ ;");
  writeFragment(writer, block.alternate);
  writer.writeSyntax("}\n", block.end - 1);
}

/** Writes the expressions and the children of an element, an attribute or a tag. */
function writeContents(writer: ModuleWriter, node: AST.TemplateNode): void {
  if ("expression" in node && node.expression) writeCode(writer, node.expression, "(", ");\n");
  if (node.type === "SvelteElement" && node.tag.type !== "Literal") writeCode(writer, node.tag, "(", ");\n");
  if ((node.type === "Attribute" || node.type === "StyleDirective") && node.value !== true) {
    for (const part of [node.value].flat()) writeNode(writer, part);
  }
  if ("attributes" in node) {
    writer.tagOffset = node.start;
    for (const attribute of node.attributes) writeNode(writer, attribute);
    writer.tagOffset = undefined;
  }
  if ("fragment" in node) writeFragment(writer, node.fragment);
}

/** Copies the source text of the JavaScript node `node` between `prefix` and `suffix`. */
function writeCode(writer: ModuleWriter, node: object, prefix = "", suffix = ""): void {
  const { start, end } = node as SourceRange;
  writer.writeSynthetic(prefix);
  writer.writeSource(writer.source.slice(start, end), start);
  writer.writeSynthetic(suffix);
}
