import { expect, test } from "vitest";
import { formatText } from "../../src/diagnostics/reporters/text.js";
import { createDocument, getFindings } from "../support/definition.js";

test("a code frame underlines exactly the text of the finding", async () => {
  const yaml = "types:\n  Sessions: Sesion[]";
  const text = await formatText({ findings: getFindings(yaml), summary: "" }, () =>
    createDocument(yaml).text.split("\n"),
  );
  const lines = text.split("\n");
  const markerIndex = lines.findIndex((line) => line.includes("^"));
  const marker = lines[markerIndex];
  expect(lines[markerIndex - 1].slice(marker.indexOf("^"), marker.lastIndexOf("^") + 1)).toBe("Sesion");
});
