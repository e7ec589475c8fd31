import { join } from "node:path";
import type { Options } from "prettier";
import type { GeneratedFile } from "../generators/generator.js";
import { defaultLayout, type Layout } from "../generators/typescript/layout.js";
import buildInfo from "./build-info.generated.cjs";
import { getInstalledVersion } from "./cache-file.js";
import type { Cache } from "./cache.js";
import { computeDigest } from "./digest.js";
import { isKnownOutput, type RenderedFile } from "./drift.js";
import { withMarker } from "./marker.js";
import { OutputDirectory } from "./output-directory.js";
import { formatText } from "./prettier.js";
import { getStyles } from "./styles.js";

/** Prettier options that affect only other languages, or syntax that a file of types does not have. */
const irrelevantOption =
  /^(jsx|vue|html|prose|embedded|arrowParens|bracketSameLine|singleAttribute|experimentalTernaries|\$schema)/;

/**
 * Renders each of `files`, unless the cache shows that the file in `directory` is current. It does not wait for
 * Prettier, which formats in a worker thread while the next file is rendered.
 */
export async function renderFiles(
  directory: string,
  files: readonly GeneratedFile[],
  cache: Cache,
): Promise<RenderedFile[]> {
  const outputDirectory = new OutputDirectory(directory);
  const styles = await getStyles(directory, files, cache);
  return files.map((file) => {
    const style = styles.get(file.path);
    const layout = style && file.isLaidOut && getLayout(style);
    const eagerText = file.inputs === undefined ? file.render(layout) : undefined;
    const entry = { path: file.path, format: file.format, inputDigest: computeDigest(eagerText ?? file.inputs) };
    const existing = outputDirectory.read(file.path);
    if (existing.kind === "conflict" || isKnownOutput(existing, entry, style, cache)) {
      return { entry, style, existing, expected: undefined };
    }
    const expected = finalizeText(join(directory, file.path), file, eagerText ?? file.render(layout), style, layout);
    // Nothing awaits the text if a later generator reports an error.
    expected.catch(() => {});
    return { entry, style, existing, expected };
  });
}

/** Converts `style` to the options of the type printer. Returns undefined if only Prettier can apply it. */
function getLayout({ endOfLine, ...style }: Options): Layout | undefined {
  // Another release of Prettier may format the same code differently from the type printer.
  if (endOfLine === "cr" || getInstalledVersion("prettier") !== buildInfo.prettierVersion) return undefined;
  const layout: Record<string, unknown> = { ...defaultLayout };
  for (const [option, value] of Object.entries(style)) {
    if (irrelevantOption.test(option) || buildInfo.prettierDefaults[option] === value) continue;
    if (typeof value !== typeof layout[option] || (typeof value === "number" && value < 1)) return undefined;
    layout[option] = value;
  }
  return layout as Layout;
}

/** Adds the marker to `text`, which was rendered with `layout`, and formats it in the user's `style`. */
async function finalizeText(
  absolutePath: string,
  file: GeneratedFile,
  text: string,
  style: Options | undefined,
  layout: Layout | undefined,
): Promise<string> {
  if (!style) return withMarker(file.path, text);
  const needsOnlyLineEndings = file.format === "endOfLine" || (layout !== undefined && file.isLaidOut?.(text));
  if (needsOnlyLineEndings)
    return withMarker(file.path, text).replaceAll("\n", style.endOfLine === "crlf" ? "\r\n" : "\n");
  // Babel misparses some types that have no semicolons, so Prettier gets the default layout.
  return formatText(absolutePath, withMarker(file.path, layout ? file.render() : text), style);
}
