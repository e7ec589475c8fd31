import { test } from "vitest";
import { checkCorruptedDeltas } from "./deltas.js";

test("across 1,000 seeded splits, drops and reorderings of deltas, the client ends with the authoritative text", async () => {
  await checkCorruptedDeltas(1000);
});
