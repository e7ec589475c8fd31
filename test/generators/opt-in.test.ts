import { join } from "node:path";
import { expect, test } from "vitest";
import { readFiles } from "../support/cli.js";
import { generateProjects } from "../support/generated-projects.js";

const createDefinition = (experimental) => `
  generate: { experimental: ${experimental} }
  wire:
    envelope: { zetaTrace?: { type: string, experimental: true } }
    optIn: { request: start, path: params.early }
  types:
    Mode: { oneOf: [{ const: plain }, { const: zetaMode, experimental: true }], default: zetaMode }
    ZetaThing: { fields: { n: integer }, experimental: true }
    Item:
      tag: type
      variants:
        list: { items: "Item[]", zetaField?: { type: string, experimental: true } }
        zetaItem: { experimental: true }
      examples: [{ type: zetaItem }, { type: list, items: [{ type: zetaItem }], zetaField: x }]
  serverNotifications:
    shown:
      params: { item: Item, mode?: { type: Mode, default: zetaMode }, things?: "ZetaThing[]" }
      examples: [{ item: { type: list, items: [{ type: zetaItem }] }, mode: zetaMode }]
    zetaNote: { experimental: true }
  clientRequests:
    start: { params: { early?: boolean }, result: Item }
`;
const { full, stableOnly } = await generateProjects({
  full: { definition: createDefinition(true) },
  stableOnly: { definition: createDefinition(false) },
});
const withoutOptIn = { experimental: false };

test("forConnection and resultForConnection remove the experimental parts", () => {
  const { module } = full;
  const item = { type: "list", items: [{ type: "zetaItem" }], zetaField: "x" };
  const params = { item, mode: "zetaMode", things: [{ n: 1 }] };
  expect(module.forConnection({ method: "shown", params, zetaTrace: "t" }, withoutOptIn)).toStrictEqual({
    method: "shown",
    params: { item: { type: "list", items: [] }, things: [] },
  });
  expect(module.forConnection({ method: "shown", params: { item: item.items[0] } }, withoutOptIn)).toBeUndefined();
  expect(module.forConnection({ method: "zetaNote" }, withoutOptIn)).toBeUndefined();
  expect(module.resultForConnection("start", item, withoutOptIn)).toStrictEqual({ type: "list", items: [] });
  expect(module.resultForConnection("start", item, { experimental: true })).toBe(item);
  expect(full.getTypeErrors()).toEqual([]);
});

test("with experimental: false, no file mentions an experimental name, and the output passes its tests", () => {
  const files = Object.entries(readFiles(join(stableOnly.directory, "generated")));
  expect(files.filter(([, text]) => /zeta/i.test(text)).map(([path]) => path)).toEqual([]);
  expect(stableOnly.getTypeErrors()).toEqual([]);
  expect(stableOnly.runTests().failed).toEqual([]);
});
