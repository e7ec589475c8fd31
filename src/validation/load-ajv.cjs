// Loading Ajv takes about 20 ms, and most commands do not need it. This file is CommonJS because only `require` loads a
// module on first use, synchronously, in a way that a bundler follows.

/* oxlint-disable no-restricted-globals */
exports.loadAjv = () => require("ajv/dist/2020.js");
exports.loadStandaloneGenerator = () => require("ajv/dist/standalone/index.js");
