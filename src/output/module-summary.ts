import { basename } from "node:path";
import { Node, Project, type SourceFile, SyntaxKind, ts } from "ts-morph";
import { type Finding, createFindingAt, type Span } from "../diagnostics/finding.js";
import { isStubStatement } from "../generators/typescript/manual.js";

/** The top-level declarations of the user's file of manual functions. */
export interface ModuleSummary {
  /** The exported values, by export name. `isHelper` means that the file itself refers to the value. */
  exported: Map<string, { span: Span; isStub: boolean; isHelper: boolean }>;
  declared: Set<string>;
  /** The local name of each specifier import. */
  imported: Map<string, string>;
  exportsAll: boolean;
}

/** Summarizes `text`, or returns its first syntax error, since a stub appended to it could end up in a comment. */
export function summarizeModule(file: string, text: string): ModuleSummary | Finding {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true, noResolve: true },
  });
  const source = project.createSourceFile(basename(file).replace(/(?<!\.[cm]?[jt]sx?)$/, ".ts"), text);
  const getSpan = (start: number, length: number): Span => {
    const { line, column } = source.getLineAndColumnAtPos(start);
    return { file, line, column, endColumn: column + length };
  };
  const [error] = project.getProgram().getSyntacticDiagnostics(source);
  if (error) {
    const reason = ts.flattenDiagnosticMessageText(error.compilerObject.messageText, " ");
    return createFindingAt(
      "syntax",
      getSpan(error.getStart(), 1),
      `Cannot parse the file of manual functions: ${reason}`,
      {
        fix: "Correct the syntax, then run protocol gen again.",
      },
    );
  }

  const identifiers = source
    .getDescendantsOfKind(SyntaxKind.Identifier)
    .filter((name) => !Node.isExportSpecifier(name.getParent()));
  const exported: ModuleSummary["exported"] = new Map();
  for (const symbol of source.getExportSymbols()) {
    const [declaration] = symbol.getDeclarations();
    if (!declaration || Node.isTypeAliasDeclaration(declaration) || Node.isInterfaceDeclaration(declaration)) continue;
    const local = Node.isExportSpecifier(declaration) ? declaration.getName() : symbol.getName();
    const name = Node.hasName(declaration) ? declaration.getNameNode() : declaration;
    exported.set(symbol.getName(), {
      span: getSpan(name.getStart(), name.getWidth()),
      isStub: isStub(source, local),
      isHelper: identifiers.filter((identifier) => identifier.getText() === local).length > 1,
    });
  }
  const imports = source.getImportDeclarations().flatMap((declaration) => declaration.getNamedImports());
  return {
    exported,
    declared: new Set(source.getLocals().map((symbol) => symbol.getName())),
    imported: new Map(
      imports.map((specifier) => [specifier.getName(), specifier.getAliasNode()?.getText() ?? specifier.getName()]),
    ),
    exportsAll: source
      .getExportDeclarations()
      .some((declaration) => declaration.isNamespaceExport() && !declaration.getNamespaceExport()),
  };
}

/** Whether the body of the function `name` still has the stub's `throw` as a top-level statement. */
function isStub(source: SourceFile, name: string): boolean {
  const declaration = source.getFunction(name) ?? source.getVariableDeclaration(name);
  const statements = declaration?.getFirstDescendantByKind(SyntaxKind.Block)?.getStatements();
  return statements?.some((statement) => isStubStatement(statement.getText())) ?? false;
}
