// The worker thread that prettier.ts starts.
const { createRequire } = require("node:module");
const { parentPort, workerData } = require("node:worker_threads");

// The standalone build loads and formats faster than the full one, which is needed only to resolve options.
const requireDependency = createRequire(workerData.parentFile);
const standalone = requireDependency("prettier/standalone");
const plugins = [requireDependency("prettier/plugins/babel"), requireDependency("prettier/plugins/estree")];

const methods = {
  // Babel parses TypeScript in half the time of TypeScript's own parser.
  format: (text, options) => standalone.format(text, { ...options, plugins, parser: "babel-ts" }),

  async resolveStyles(files) {
    const { clearConfigCache, resolveConfig } = requireDependency("prettier");
    await clearConfigCache();
    const configs = await Promise.all(files.map((file) => resolveConfig(file, { editorconfig: true })));
    // The user's plugins are omitted: the output must not depend on what is installed.
    return configs.map((config) => config ?? {}).map(({ plugins: _plugins, ...style }) => style);
  },
};

parentPort.on("message", async ({ id, method, args }) => {
  try {
    parentPort.postMessage({ id, result: await methods[method](...args) });
  } catch (error) {
    parentPort.postMessage({ id, error: String(error?.message ?? error) });
  }
});
