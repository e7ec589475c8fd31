import { getVariants } from "../../ir/classify-unions.js";
import type { TypeGraph } from "../../ir/type-graph.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { CodeWriter } from "../code-writer.js";
import { type Documented, getDocumentation } from "../documented.js";
import { type GeneratedFile, skipMemoization } from "../generator.js";
import type { Layout } from "./layout.js";
import { getTypeIdentifier, getTypeModuleName } from "./names.js";
import { createPrintedFile, printDeclaration } from "./printer.js";
import { emitDocComment, emitLiteral, importNamespacedType } from "./syntax.js";
import { TypeNodeBuilder } from "./type-builder.js";
import { createObjectNode, createRawNode } from "./type-nodes.js";

/** Creates the modules in `types/`, their index, and `type-names.ts`. */
export function createTypeFiles(graph: TypeGraph, memoize = skipMemoization): GeneratedFile[] {
  const namesByModule = Map.groupBy(graph.declarationNames, getTypeModuleName);
  const modules = [...namesByModule].map(([moduleName, names]) =>
    createPrintedFile(`types/${moduleName}.ts`, (writer, layout) => {
      const cacheKind = `declaration ${Object.values(layout).join()}`;
      for (const name of names) {
        const { code, referencedNames } = memoize(cacheKind, name, () => printDeclaredType(graph, name, layout));
        const importedNames = referencedNames.filter((other) => getTypeModuleName(other) !== moduleName);
        for (const importedName of importedNames) writer.referenceType("./index.js", getTypeIdentifier(importedName));
        writer.writeSection(code);
      }
    }),
  );
  const exports = [...namesByModule.keys()]
    .toSorted()
    .map((moduleName) => `export type * from "./${moduleName}.js";\n`);
  return [
    ...modules,
    { path: "types/index.ts", format: true, render: () => exports.join("") || "export {};\n" },
    createPrintedFile("type-names.ts", (writer, layout) => writeTypeMap(writer, graph.declarationNames, layout)),
  ];
}

function printDeclaredType(graph: TypeGraph, name: string, layout: Layout) {
  const reference = graph.getDeclaration(name);
  const builder = new TypeNodeBuilder(graph);
  const type = builder.build(reference);
  const documentation = getTypeDocumentation(reference);
  const code = printDeclaration({ name: getTypeIdentifier(name), documentation, type }, layout);
  return { code, referencedNames: [...builder.referencedNames] };
}

/** The values of an enum cannot have documentation comments, so the comment of the type lists their descriptions. */
function getTypeDocumentation(reference: TypeReference): Documented {
  const documentation = getDocumentation(reference);
  const { target } = reference;
  if (target.kind !== "enum" || !target.members) return documentation;
  const items = getVariants(reference).flatMap(({ discriminator, reference: member }) => {
    const description = member === reference ? undefined : member.getAnnotation("description");
    if (discriminator.kind !== "literal" || !description) return [];
    return `- \`${emitLiteral(discriminator.value)}\`: ${description}`;
  });
  const paragraphs = [documentation.description, items.join("\n")].filter(Boolean);
  return { ...documentation, description: paragraphs.join("\n\n") };
}

function writeTypeMap(writer: CodeWriter, names: readonly string[], layout: Layout): void {
  const documentation = { description: "Maps the name of each type in the definition to its TypeScript type." };
  if (names.length === 0) return writer.writeLine(`${emitDocComment(documentation)}export interface Types {}`);
  const properties = names.map((name) => {
    const qualifiedName = importNamespacedType(writer, "./types/index.js", getTypeIdentifier(name));
    return { name, required: true, type: createRawNode(qualifiedName) };
  });
  writer.writeLine(printDeclaration({ name: "Types", documentation, type: createObjectNode(properties) }, layout));
}
