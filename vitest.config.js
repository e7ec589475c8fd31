import { defineConfig } from "vitest/config";

const globalSetup = ["test/support/build.js"];
const slowTests = "**/*.slow.test.ts";

const defineProject = (name, options) => ({
  test: { name, testTimeout: 300_000, hookTimeout: 300_000, setupFiles: ["test/support/setup.ts"], ...options },
});

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: "100%",
    projects: [
      defineProject("unit", {
        include: ["test/**/*.test.ts", "generated/tests/**/*.test.ts"],
        exclude: ["test/{browser,codex,corpus,editor,interop,languages,package}/**", slowTests],
        // Each worker loads the compiler once, not once for each file. A helper module must register no hook.
        isolate: false,
        globalSetup,
      }),
      defineProject("examples", { include: ["examples/**/*.test.ts"], exclude: [slowTests], globalSetup }),
      defineProject("slow", { include: [`{test,examples}/${slowTests}`], globalSetup }),
      // Without `css`, Vitest would import the page's stylesheet as an empty string.
      defineProject("browser", { include: ["test/browser/**/*.test.ts"], css: true, globalSetup }),
      defineProject("codex", {
        include: ["test/codex/**/*.test.ts"],
        globalSetup: ["test/codex/scripted-home.js", ...globalSetup],
      }),
      defineProject("languages", { include: ["test/languages/**/*.test.ts"], testTimeout: 900_000, globalSetup }),
      defineProject("editor", { include: ["test/editor/*.test.ts"], globalSetup }),
      defineProject("interop", { include: ["test/interop/*.test.ts"], globalSetup }),
      defineProject("package", { include: ["test/package/*.test.ts"], hookTimeout: 600_000 }),
      defineProject("corpus", { include: ["test/corpus/**/*.test.ts"], globalSetup }),
    ],
  },
});
