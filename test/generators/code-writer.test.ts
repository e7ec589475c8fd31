import { expect, test } from "vitest";
import { CodeWriter } from "../../src/generators/code-writer.js";
import { NameAllocator } from "../../src/generators/name-allocator.js";

const syntax = {
  indentation: "  ",
  formatImports: (imports) =>
    imports
      .map(
        ({ module, names, typeOnlyNames }) =>
          `${module}: ${names.map((name) => (typeOnlyNames.has(name) ? `type ${name}` : name))}`,
      )
      .join("\n"),
};

test("a referenced symbol is imported once, and as a type only if every reference is to a type", () => {
  const writer = new CodeWriter(syntax, "header");
  writer.writeSection(writer.referenceType("second", "B") + writer.referenceSymbol("second", "B"));
  writer.writeSection(writer.referenceSymbol("first", "c") + writer.referenceType("first", "c"));
  writer.writeLine(writer.referenceType("second", "A"));
  expect(writer.toString()).toBe("header\n\nfirst: c\nsecond: type A,B\n\nBB\n\ncc\nA\n");
});

test("a block indents each line that is not empty", () => {
  const writer = new CodeWriter(syntax);
  writer.writeBlock("a {", () => writer.writeBlock("b:", () => writer.writeLine("c\n\nd")), "}");
  expect(writer.toString()).toBe("a {\n  b:\n    c\n\n    d\n}\n");
});

test("a name that needs no conversion has priority, and a reserved or taken name gets underscores", () => {
  const allocator = new NameAllocator({
    toIdentifier: (name) => name.toLowerCase(),
    isReserved: (name) => name === "if",
  });
  const names = allocator.allocateAll(["ID", "if", "id"], (name) => name);
  expect([...names]).toEqual([
    ["ID", "id_"],
    ["if", "if_"],
    ["id", "id"],
  ]);
  expect(allocator.allocate("Id")).toBe("id__");
});
