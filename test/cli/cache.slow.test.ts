import { test } from "vitest";
import { expectCacheTransparency } from "./cache-property.js";

test("40 edits give the same output with and without the cache", () => expectCacheTransparency(40));
