import startup from "../../../templates/python/_startup.py?raw";
import testModule from "../../../templates/python/test_cases.py?raw";
import type { Generator } from "../generator.js";
import { createUnformattedDirectory } from "../unformatted.js";
import { emitDecodersModule } from "./decoders.js";
import { getPackageName } from "./names.js";
import { emitInitModule, emitPyproject } from "./package.js";
import { planModels } from "./plan-models.js";
import { emitRoutingModule } from "./routing.js";
import { runtimeModules } from "./runtime.js";
import { emitTagsModule } from "./tags.js";
import { createTestSuites, emitCasesFile } from "./tests.js";
import { emitModelsModule } from "./types.js";

/** Generates a typed package on pydantic. */
export const generatePython: Generator = (program, { report }) => {
  const packageName = getPackageName(program);
  const plan = planModels(program);
  // The suites are created before any file is rendered, so that their findings are always reported.
  const suites = createTestSuites(program, plan, report);
  const runtimeFiles = Object.entries(runtimeModules).map(([name, text]) => [
    `${packageName}/runtime/${name}.py`,
    () => text,
  ]);
  return createUnformattedDirectory("python", {
    "pyproject.toml": () => emitPyproject(program),
    [`${packageName}/py.typed`]: () => "# The package has inline type annotations.\n",
    [`${packageName}/__init__.py`]: () => emitInitModule(program),
    [`${packageName}/_startup.py`]: () => startup,
    [`${packageName}/models.py`]: () => emitModelsModule(plan),
    [`${packageName}/decoders.py`]: () => emitDecodersModule(program),
    [`${packageName}/routing.py`]: () => emitRoutingModule(program),
    [`${packageName}/tags.py`]: () => emitTagsModule(program),
    ...Object.fromEntries(runtimeFiles),
    [`tests/test_${packageName}.py`]: () => testModule,
    "tests/cases.json": () => emitCasesFile(program, suites),
  });
};
