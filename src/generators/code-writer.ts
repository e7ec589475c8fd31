/** The symbols that a file imports from one module. */
export interface ModuleImports {
  module: string;
  /** Sorted by code point. */
  names: string[];
  /** The `names` that the file references only as types. */
  typeOnlyNames: ReadonlySet<string>;
}

/** What `CodeWriter` needs to know about a language. */
export interface LanguageSyntax {
  /** One level of indentation. */
  indentation: string;
  /** Returns the import statements, without a final line break. `imports` is sorted by module, and is not empty. */
  formatImports(imports: readonly ModuleImports[]): string;
}

/** Adds `indentation` before each line of `code` that is not empty. */
export const indentLines = (code: string, indentation: string): string =>
  code.replace(/(^|\n)(?=[^\n])/g, `$1${indentation}`);

/** Builds one source file: a header, the imports of the symbols that it references, then its lines. */
export class CodeWriter {
  readonly #syntax: LanguageSyntax;
  readonly #header: string;
  readonly #lines: string[] = [];
  /** For each module, whether each of its imported names is referenced only as a type. */
  readonly #imports = new Map<string, Map<string, boolean>>();
  #depth = 0;

  /** `header` is the text that must precede the imports, such as a module's documentation. */
  constructor(syntax: LanguageSyntax, header = "") {
    this.#syntax = syntax;
    this.#header = header;
  }

  /** Imports `name` from `module`, and returns `name`. */
  referenceSymbol(module: string, name: string): string {
    this.#imports.getOrInsert(module, new Map()).set(name, false);
    return name;
  }

  /** The same as `referenceSymbol`, for a name that is needed only as a type. */
  referenceType(module: string, name: string): string {
    this.#imports.getOrInsert(module, new Map()).getOrInsert(name, true);
    return name;
  }

  /** Writes `code` at the current indentation, and ends the line. `code` may have several lines. */
  writeLine(code = ""): void {
    this.#lines.push(this.#depth === 0 ? code : indentLines(code, this.#syntax.indentation.repeat(this.#depth)));
  }

  /** Writes an empty line, except at the start of the file. */
  writeBlankLine(): void {
    if (this.#lines.length > 0) this.#lines.push("");
  }

  /** Writes `code` with an empty line before it. */
  writeSection(code: string): void {
    this.writeBlankLine();
    this.writeLine(code);
  }

  /** Writes `opening`, then what `writeBody` writes with one more level of indentation, then `closing` if there is one. */
  writeBlock(opening: string, writeBody: () => void, closing?: string): void {
    this.writeLine(opening);
    this.#depth++;
    writeBody();
    this.#depth--;
    if (closing !== undefined) this.writeLine(closing);
  }

  /** Returns the text of the file. An empty line separates the header, the imports and the body. */
  toString(): string {
    const imports = [...this.#imports.keys()].toSorted().map((module): ModuleImports => {
      const isTypeOnly = this.#imports.get(module)!;
      const names = [...isTypeOnly.keys()].toSorted();
      return { module, names, typeOnlyNames: new Set(names.filter((name) => isTypeOnly.get(name))) };
    });
    const importStatements = imports.length > 0 ? this.#syntax.formatImports(imports) : "";
    const parts = [this.#header, importStatements, this.#lines.join("\n")];
    return `${parts.filter((part) => part !== "").join("\n\n")}\n`;
  }
}
