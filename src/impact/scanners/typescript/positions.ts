import { resolve } from "node:path";
import type { ts } from "ts-morph";
import type { ComponentModule, OriginalPosition } from "../components/module-writer.js";

const componentsBySourceFile = new WeakMap<ts.SourceFile, ComponentModule>();

/** Records that `sourceFile` is the translation of `component`. */
export function registerComponent(sourceFile: ts.SourceFile, component: ComponentModule): void {
  componentsBySourceFile.set(sourceFile, component);
}

/** Returns the absolute path of the user's file from which `sourceFile` was read or translated. */
export const getOriginalPath = (sourceFile: ts.SourceFile): string =>
  componentsBySourceFile.get(sourceFile)?.file ?? resolve(sourceFile.fileName);

/** Returns the position in the user's file of `offset` in `sourceFile`. */
export function getOriginalPosition(sourceFile: ts.SourceFile, offset: number): OriginalPosition {
  const component = componentsBySourceFile.get(sourceFile);
  if (component) return component.getOriginalPosition(offset);
  const { line, character } = sourceFile.getLineAndCharacterOfPosition(offset);
  return { line: line + 1, column: character + 1, tagLine: undefined, isSynthetic: false };
}
