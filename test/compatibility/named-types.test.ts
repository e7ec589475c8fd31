import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareVersions } from "../../src/compatibility/comparison.js";
import { loadVersion } from "../../src/compatibility/version.js";
import { createTempDirectory } from "../support/cli.js";

async function diffSchemas(oldSchema, newSchema) {
  const directory = createTempDirectory();
  const [oldVersion, newVersion] = await Promise.all(
    [oldSchema, newSchema].map((schema, index) => {
      const file = join(directory, `${index}.json`);
      writeFileSync(file, JSON.stringify(schema));
      return loadVersion(file, () => "", { allowDangling: true });
    }),
  );
  return compareVersions(oldVersion, newVersion).changes;
}

const createObject = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const [string, integer] = [{ type: "string" }, { type: "integer" }];
const order = createObject({ id: string });
const breaksBoth = "old-client,old-server";

test.each([
  [
    "a narrower type",
    { $defs: { A: { enum: [1, 2] } } },
    { $defs: { A: { enum: [1] } } },
    [`member-removed A.2 ${breaksBoth}`],
  ],
  ["a wider type", { $defs: { A: integer } }, { $defs: { A: { type: "number" } } }, [`type-changed A ${breaksBoth}`]],
  ["a new optional field", order, { ...order, properties: { id: string, note: string } }, ["field-added Root.note "]],
  ["a changed root", order, createObject({ id: integer }), [`type-changed Root.id ${breaksBoth}`]],
  [
    "a root with a new title",
    { ...order, title: "V1" },
    { ...createObject({ id: integer }), title: "V2" },
    ["type-renamed V2 ", `type-changed V2.id ${breaksBoth}`],
  ],
  ["a removed type", { $defs: { A: order, B: integer } }, { $defs: { A: order } }, [`type-removed B ${breaksBoth}`]],
  ["a new type", { $defs: { A: order } }, { $defs: { A: order, B: integer } }, ["type-added B "]],
  ["a renamed type", { $defs: { A: order, B: integer } }, { $defs: { A: order, C: integer } }, ["type-renamed C "]],
  [
    "an inlined type",
    { ...createObject({ id: { $ref: "#/$defs/Id" } }), $defs: { Id: string } },
    order,
    ["type-removed Id "],
  ],
  ["a new description", order, { ...order, description: "An order." }, []],
  [
    "a dangling reference",
    createObject({ id: { $ref: "#/$defs/Id" } }),
    createObject({ id: { $ref: "#/$defs/Id" } }),
    [`dangling-reference #/$defs/Id ${breaksBoth}`],
  ],
])("two plain schemas with %s", async (_, oldSchema, newSchema, expected) => {
  const changes = await diffSchemas(oldSchema, newSchema);
  expect(changes.map(({ code, path, breaks }) => `${code} ${path} ${breaks}`)).toEqual(expected);
});

test("a change is reported once, with a value of a type as its witness", async () => {
  const declare = (id) => ({
    $defs: { Order: createObject({ id }), List: { type: "array", items: { $ref: "#/$defs/Order" } } },
  });
  const changes = await diffSchemas(declare(string), declare({ type: ["string", "null"] }));
  expect(changes).toMatchObject([
    { path: "Order.id", witness: { message: "Order", part: "value", value: { id: null }, validIn: "new" } },
  ]);
  expect(changes[0].messages.toSorted()).toEqual(["List", "Order"]);
});
