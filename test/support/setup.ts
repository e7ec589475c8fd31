import { afterAll, vi } from "vitest";
import { removeTempDirectories } from "./cli.js";

// Unit test files share a process and its modules, so each file's global state is reset here.
afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  removeTempDirectories();
});
