import { test } from "vitest";
import { checkStableParts } from "./stable-parts.js";

test("removeExperimentalParts returns exactly the stable part, which the stable program accepts", async () => {
  await checkStableParts(300);
});
