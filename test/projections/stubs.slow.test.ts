import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateProject } from "../support/project.js";
import { definition } from "./stubs-definition.js";

const caller = `import { isDurable, project } from "../generated/typescript/index.js";
import * as manual from "./projections.js";
const msg = { type: "turn_done", ok: false } as const;
export const run = () => [project({ id: "t", msg }, {}, manual), isDurable(msg, manual)];
// @ts-expect-error manual is required
export const forgetful = () => project({ id: "t", msg }, {});
`;

test("the stubs that gen writes compile", async () => {
  const { dir, typecheck } = await generateProject(definition, { "src/main.ts": caller });
  expect(readFileSync(join(dir, "src/projections.ts"), "utf8")).toContain("projectTurnDone");
  expect(typecheck()).toBe("");
});

test("manual functions are called, and may return only their own messages", async () => {
  const implementation = `import type { ManualPersistence, ManualProjections } from "../generated/typescript/index.js";
export const isTurnDoneDurable: ManualPersistence["isTurnDoneDurable"] = (msg) => msg.ok;
export const projectTurnDone: ManualProjections["projectTurnDone"] = ({ id }) => [
  { jsonrpc: "2.0", method: "done", params: { turnId: id } },
  { jsonrpc: "2.0", method: "ask" },
];
// @ts-expect-error other is not in to
export const stray: ManualProjections["projectTurnDone"] = () => [{ jsonrpc: "2.0", method: "other" }];
`;
  const { dir, typecheck } = await generateProject(definition, {
    "src/main.ts": caller,
    "src/projections.ts": implementation,
  });
  expect(typecheck()).toBe("");
  const { run } = await import(join(dir, "src/main.ts"));
  expect(run()).toMatchObject([[{ method: "done", params: { turnId: "t" } }, { method: "ask" }], false]);
});
