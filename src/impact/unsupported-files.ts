import { extname } from "node:path";
import { type Finding, createFindingAt, getFileStart } from "../diagnostics/finding.js";
import type { UnionQuery } from "./scan.js";
import { readSources } from "./sources.js";

const parseExtensions = (list: string) => new Set(list.split(/\s+/).map((extension) => `.${extension}`));

/** Styles, documents, data, media, fonts, archives and build products. They cannot dispatch on a tag. */
const assetExtensions = parseExtensions(
  `css scss sass less styl pcss md markdown rst adoc txt pdf json jsonc json5 jsonl ndjson yaml yml toml ini csv tsv
  lock log snap map po pot svg png jpg jpeg gif webp avif ico icns bmp tiff mp3 mp4 wav ogg webm mov woff woff2 ttf otf
  eot zip gz tgz tar wasm node pyc so dylib dll exe bin db sqlite`,
);

/** General-purpose languages that have no scanner. They can use a tag through a constant, so their text proves nothing. */
const programExtensions = parseExtensions(
  `go java kt kts scala groovy clj cljs swift m mm c h cc cpp cxx hpp cs fs vb dart rb php pl lua ex exs erl hs ml elm
  res zig nim jl r el coffee astro gjs gts marko razor`,
);

/** Tests whether `file` is of a type that holds no code. */
export const isAssetFile = (file: string): boolean => assetExtensions.has(extname(file).toLowerCase());

/**
 * Reports those of `files`, for which there is no scanner, that may hold a site. A file in a programming language always
 * may. Any other, such as HTML or a shell script, may if it contains a member of `unions` in quotes or as a case label.
 */
export function reportUnsupportedFiles(files: readonly string[], unions: readonly UnionQuery[]): Finding[] {
  const isProgram = (file: string) => programExtensions.has(extname(file).toLowerCase());
  const otherFiles = files.filter((file) => !isProgram(file));
  const { sources, findings } = readSources({ files: otherFiles, pending: new Map() });
  const tags = unions.flatMap(({ members = [] }) => members).map((member) => RegExp.escape(member));
  const anyTag = `(?:${tags.join("|")})`;
  const tagPattern = new RegExp(`["'\`]${anyTag}["'\`]|^[ \\t]*${anyTag}[|)]`, "m");
  const filesWithTags = sources.filter(({ text }) => tags.length > 0 && tagPattern.test(text)).map(({ file }) => file);
  for (const file of [...files.filter(isProgram), ...filesWithTags]) {
    const fileType = extname(file) === "" ? "files without an extension" : `${extname(file)} files`;
    findings.push(
      createFindingAt(
        "unreadable-consumer",
        getFileStart(file),
        `This file was not scanned: there is no scanner for ${fileType}.`,
      ),
    );
  }
  return findings;
}
