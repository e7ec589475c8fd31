import { beforeAll, expect, test } from "vitest";
import { runProjection } from "../../src/projections/run.js";
import { compileProgram } from "../support/definition.js";
import { generateProject } from "../support/project.js";

const definition = `
  generate: { targets: [typescript] }
  types:
    Item: { tag: kind, open: true, variants: { a: { text: string, hidden?: string, meta: { fields: { key: string } } } } }
    WireItem: { tag: kind, open: true, variants: { a: { text: string, meta: { fields: {} } } } }
  events:
    listed:
      payload: { items: "Item[]", last: Item | null, whole: Item }
      persistence: durable
      projection: { to: listed, drop: [items.hidden, items.meta.key, items.kind, last.hidden] }
  serverNotifications:
    listed: { params: { items: "WireItem[]", last: unknown, whole: Item } }
`;
let project;
beforeAll(async () => void (project = await generateProject(definition)));

test.each([
  [{ hidden: "s", text: "t" }, { text: "t" }],
  [{ meta: { key: "s", other: 1 } }, { meta: { other: 1 } }],
  [{ meta: [{ key: "s" }, null, 1] }, { meta: [{}, null, 1] }],
  [{ meta: { entry: { key: "s" } } }, { meta: { entry: {} } }],
  [
    { meta: null, key: 1, other: { hidden: 1 } },
    { meta: null, key: 1, other: { hidden: 1 } },
  ],
])("drop applies inside an unknown variant with the fields %j", (fields, expectedFields) => {
  const item = { kind: "new", ...fields };
  const payload = { items: [item], last: { kind: "new", hidden: "s" }, whole: item };
  const params = { items: [{ kind: "new", ...expectedFields }], last: { kind: "new" }, whole: item };
  const expected = [{ jsonrpc: "2.0", method: "listed", params }];
  expect(project.module.project({ id: "e", msg: { type: "listed", ...payload } }, {})).toStrictEqual(expected);

  const program = compileProgram(definition);
  const event = program.messages.events.get("listed");
  expect(runProjection(program, event, { event: { id: "e" }, payload, context: {} })).toStrictEqual(expected);
});

test("the generated code compiles", () => expect(project.typecheck()).toBe(""));
