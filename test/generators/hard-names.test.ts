import { expect, test } from "vitest";
import { buildProgram } from "../../src/compiler/build-program.js";
import { renderReference } from "../../src/generators/docs/index.js";
import { createTypeFiles } from "../../src/generators/typescript/types.js";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { everywhere, names } from "../support/hard-names.js";

test("adding a type never renames another", () => {
  function renderTypeMap(typeNames) {
    const files = createTypeFiles(new TypeGraph(new Map(typeNames.map((name) => [name, true]))));
    return files
      .find(({ path }) => path === "type-names.ts")
      .render()
      .split("\n");
  }
  const allLines = renderTypeMap(names);
  for (const name of names) expect(allLines).toEqual(expect.arrayContaining(renderTypeMap([name])));
});

test("no name breaks a table, a diagram or a link of the reference", () => {
  const page = renderReference(buildProgram(JSON.parse(everywhere)).program);
  const getCellCounts = (table) => new Set(table.split("\n").map((row) => row.replace(/\\./g, "").split("|").length));
  const tables = page.split("\n\n").filter((block) => block.startsWith("|"));
  expect(tables.length).toBeGreaterThan(names.length);
  expect(tables.filter((table) => getCellCounts(table.trim()).size > 1)).toEqual([]);

  const diagramLines = [...page.matchAll(/```mermaid\nflowchart LR\n([^]*?)\n```/g)].flatMap(([, text]) =>
    text.split("\n"),
  );
  expect(diagramLines.length).toBe(names.length * 5);
  expect(diagramLines.filter((line) => !/^ {2}\w+( --> \w+|[[({]+"[^"<>`]+"[\])}]+)$/.test(line))).toEqual([]);

  const anchors = [...page.matchAll(/<a id="([\w-]*)"/g)].map(([, id]) => id);
  expect(new Set(anchors).size).toBe(names.length * 4);
});
