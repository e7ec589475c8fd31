import type { Target } from "../ir/program.js";
import type { Generator } from "./generator.js";

const generators: Record<Target, () => Promise<Generator>> = {
  typescript: async () => (await import("./typescript/index.js")).generateTypescript,
  tests: async () => (await import("./tests/index.js")).generateTests,
  schema: async () => (await import("./schema/index.js")).generateSchema,
  docs: async () => (await import("./docs/index.js")).generateDocs,
  rust: async () => (await import("./rust/index.js")).generateRust,
  python: async () => (await import("./python/index.js")).generatePython,
};

/** Returns `targets` and the targets that they depend on: the generated tests import the TypeScript. */
export const withRequiredTargets = (targets: readonly Target[]): Target[] => [
  ...new Set(targets.flatMap((target): Target[] => (target === "tests" ? ["typescript", target] : [target]))),
];

/** Imports the generator of `target`. A run loads only the generators that it needs. */
export const loadGenerator = (target: Target): Promise<Generator> => generators[target]();
