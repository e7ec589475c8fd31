#!/usr/bin/env node
// This directory is CommonJS, since Node starts a CommonJS entry point faster than an ES module.
require("node:module").enableCompileCache();
require("../dist/cli.cjs");
