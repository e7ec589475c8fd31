import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix, resolve } from "node:path";
import { unescape } from "node:querystring";
import type { Finding } from "../../diagnostics/finding.js";
import { SourceDocument } from "../../source/document.js";
import { readText } from "../../source/text.js";
import { resolveUri, SchemaFile, type Scope } from "./schema-file.js";

/** Returns the document at the path `file`, or `undefined` if there is none. */
export type DocumentReader = (file: string) => SourceDocument | undefined;

/** A schema that has a URI, and the file that contains it. */
interface SchemaResource {
  file: SchemaFile;
  uri: string;
}

/** A URI often omits the extension of its file. */
const extensions = ["", ".json", ".schema.json", ".yaml", ".yml"];

const draft07Pattern = /^https?:\/\/json-schema\.org\/draft-07\/schema$/;

/** Reads `file` if it is a regular file. Reading a device or a pipe might never end. */
export function readFromDisk(file: string): SourceDocument | undefined {
  try {
    if (!statSync(file).isFile()) return undefined;
  } catch {
    // A reference can be any text, so the path can also be too long or have a file as a parent.
    return undefined;
  }
  return new SourceDocument(file, readText(file));
}

/** Holds the input files, and loads the local files that they refer to. It makes no network request. */
export class SchemaLoader {
  /** The input files, then the other files in the order of loading. */
  readonly files: SchemaFile[];
  readonly parseErrors: Finding[] = [];
  readonly #filesByPath = new Map<string, SchemaFile | undefined>();
  #draft07File: SchemaFile | undefined;
  /** The number of `files` whose references are all loaded. */
  #scannedCount = 0;

  constructor(
    readonly inputFiles: readonly SchemaFile[],
    private readonly readDocument: DocumentReader,
  ) {
    this.files = [...inputFiles];
    for (const file of inputFiles) this.#filesByPath.set(resolve(file.document.file), file);
  }

  /** Returns the resource that `reference` in `from` names. The fragment is ignored. */
  findResource(reference: string, from: SchemaFile, { baseUri }: Scope): SchemaResource | undefined {
    const uri = resolveUri(reference, baseUri);
    const findIn = (file: SchemaFile | undefined) =>
      uri !== undefined && file?.index.pathsByUri.has(uri) ? { file, uri } : undefined;
    const ownResource = findIn(from);
    if (ownResource) return ownResource;

    const isAbsolute = /^([a-z][a-z\d+.-]*:|[/\\])/i.test(reference);
    const literalPath = isAbsolute ? undefined : reference.replace(/[#?].*/s, "");
    // Without an `$id` as its base, only a relative reference can name a file.
    const hasNoBase = isAbsolute && baseUri.startsWith("file:");
    const sitePath = hasNoBase ? undefined : getSiteRelativePath(uri, from.rootScope.baseUri);
    const fileAtPath =
      this.#loadFile(from, sitePath) ??
      this.#loadFile(from, literalPath) ??
      this.#loadFile(from, removeOwnDirectory(literalPath, from));
    return (
      findIn(fileAtPath) ??
      findIn(this.files.find(findIn)) ??
      findIn(this.#loadFile(from, uri?.split("/").at(-1))) ??
      this.#findMetaSchema(uri) ??
      (fileAtPath && { file: fileAtPath, uri: fileAtPath.rootScope.baseUri })
    );
  }

  /** Loads every file that is reachable through references, and returns all files. */
  loadAllFiles(): readonly SchemaFile[] {
    while (this.#scannedCount < this.files.length) {
      const file = this.files[this.#scannedCount++]!;
      for (const { reference, scope } of file.index.references) this.findResource(reference, file, scope);
    }
    return this.files;
  }

  /** A field that holds a schema often refers to the draft-07 meta-schema, which Ajv includes. */
  #findMetaSchema(uri = ""): SchemaResource | undefined {
    if (!draft07Pattern.test(uri)) return undefined;
    if (!this.#draft07File) {
      const metaSchema: object = createRequire(import.meta.url)("ajv/dist/refs/json-schema-draft-07.json");
      const root = { ...metaSchema, title: "JsonSchema" };
      this.#draft07File = new SchemaFile(new SourceDocument("draft-07.json", JSON.stringify(root)), root);
      this.files.push(this.#draft07File);
    }
    return { file: this.#draft07File, uri: this.#draft07File.rootScope.baseUri };
  }

  #loadFile(from: SchemaFile, relativePath: string | undefined): SchemaFile | undefined {
    if (!relativePath) return undefined;
    for (const extension of extensions) {
      const path = join(dirname(from.document.file), unescape(relativePath) + extension);
      const file = this.#filesByPath.getOrInsertComputed(resolve(path), () => this.#parseFile(path));
      if (file) return file;
    }
    return undefined;
  }

  #parseFile(path: string): SchemaFile | undefined {
    const document = this.readDocument(path);
    if (!document) return undefined;
    const parsed = document.parse();
    if ("finding" in parsed) {
      this.parseErrors.push(parsed.finding);
      return undefined;
    }
    const file = new SchemaFile(document, parsed.value);
    this.files.push(file);
    return file;
  }
}

/** Returns the path from `baseUri` to `uri` if they have the same host. The files on disk have the same layout. */
function getSiteRelativePath(uri: string | undefined, baseUri: string): string | undefined {
  const target = URL.parse(uri ?? "");
  const base = new URL(baseUri);
  if (target?.host !== base.host || !target.pathname.startsWith("/") || !base.pathname.startsWith("/"))
    return undefined;
  return posix.relative(base.pathname.replace(/[^/]*$/, ""), target.pathname);
}

/** Some files in `api/` refer to a sibling as `./api/other.json`, which is relative to the root of their repository. */
function removeOwnDirectory(path: string | undefined, { document }: SchemaFile): string | undefined {
  const { dir, base } = posix.parse(posix.normalize(path ?? ""));
  return dir !== "" && resolve(dirname(document.file)).endsWith(join("/", dir)) ? base : undefined;
}
