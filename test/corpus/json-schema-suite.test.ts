import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileDocument } from "../../src/compiler/compile.js";
import { hasErrors } from "../../src/diagnostics/finding.js";
import { getRootName, getSchemaTitle } from "../../src/importers/formats/json-schema.js";
import { importSchemas } from "../../src/importers/import.js";
import { printDefinition } from "../../src/importers/print.js";
import { mapChildren, parseReferenceName, createReferenceSchema } from "../../src/json-schema/schema.js";
import { SourceDocument } from "../../src/source/document.js";
import { runCli, root, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";

const suiteDirectory = getCorpusPath("json-schema-test-suite");
const groups = readdirSync(suiteDirectory)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => JSON.parse(readFileSync(join(suiteDirectory, file), "utf8")).map((group) => ({ ...group, file })))
  .map((group, index) => {
    const document = new SourceDocument("schema.json", JSON.stringify(group.schema));
    const { definition, findings } = importSchemas([document], { read: () => undefined });
    const errors = findings.filter(({ severity }) => severity === "error");
    return { ...group, prefix: `G${index}`, definition, errors };
  });
const importedGroups = groups.filter(({ definition }) => definition);
const countTests = (testGroups) => testGroups.flatMap(({ tests }) => tests).length;

/** Returns the types of a group's definition, with a prefix on each name so that all groups fit into one definition. */
function getPrefixedTypes({ definition, prefix, description }) {
  const { program, findings } = compileDocument(new SourceDocument("protocol.yaml", printDefinition(definition)));
  if (hasErrors(findings)) throw new Error(`${description}: ${findings[0].message}`);
  const addPrefix = (schema) =>
    typeof schema === "boolean"
      ? schema
      : {
          ...mapChildren(schema, addPrefix),
          ...(schema.$ref && createReferenceSchema(prefix + parseReferenceName(schema.$ref))),
        };
  return [...program.graph.schemas].map(([name, schema]) => [prefix + name, addPrefix(schema)]);
}

const getRootTypeName = ({ schema }) => getRootName(getSchemaTitle(Object(schema)));

test.each(["lazy", "standalone"])("%s validators give the expected result for every test", async (validators) => {
  const generate = { targets: ["typescript"], validators };
  const definition = {
    format: 1,
    name: "suite",
    generate,
    types: Object.fromEntries(importedGroups.flatMap(getPrefixedTypes)),
  };
  const cwd = createTempDirectory({ "protocol/protocol.yaml": JSON.stringify(definition) });
  expect(await runCli(["gen"], { cwd })).toMatchObject({ status: 0 });
  const { validate } = await import(join(cwd, "generated/typescript/decoders.ts"));
  const failures = importedGroups.flatMap((group) =>
    group.tests.flatMap(({ description, data, valid }) => {
      const [error] = validate(group.prefix + getRootTypeName(group), data);
      const isExpected = valid ? !error : error && !error.message.includes("be checked");
      return isExpected ? [] : `${group.file}: ${group.description}: ${description}: ${error?.message}`;
    }),
  );
  expect(failures).toEqual([]);
});

test("the error for a schema that cannot be imported names the keyword", () => {
  const messages = groups.flatMap(({ errors }) => errors.map(({ message }) => message));
  expect(messages.filter((message) => !/\$(ref|dynamicRef|schema)\b/.test(message))).toEqual([]);
  expect(groups.filter(({ definition, errors }) => !definition && errors.length === 0)).toEqual([]);
});

test("at least 90% of the tests run, and the manual says how many", () => {
  const [runCount, totalCount] = [countTests(importedGroups), countTests(groups)];
  expect(runCount / totalCount).toBeGreaterThan(0.9);
  const countText = `${runCount.toLocaleString("en")} of ${totalCount.toLocaleString("en")}`;
  expect(readFileSync(join(root, "docs/reference/json-schema.md"), "utf8")).toContain(countText);
});
