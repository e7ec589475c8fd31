import type { Program } from "../../ir/program.js";
import { getPackageName, runtimeExports } from "./names.js";
import { formatDocstring, indent } from "./syntax.js";

/** PEP 440 allows free text only in a local version label. */
function getPackageVersion({ version = "" }: Program): string {
  const [, release = "0.0.0", suffix = ""] = /^v?(\d+(?:\.\d+)*)?(.*)$/s.exec(version)!;
  const localLabel = suffix.match(/[a-z\d]+/gi)?.join(".");
  return localLabel ? `${release}+${localLabel}` : release;
}

/** Returns `pyproject.toml`. */
export const emitPyproject = (program: Program): string => `[build-system]
requires = ["flit_core>=4.2"]
build-backend = "flit_core.buildapi"

[project]
name = "${getPackageName(program).replaceAll("_", "-")}"
version = "${getPackageVersion(program)}"
description = "The types, decoders and routes of a protocol."
requires-python = ">=3.15"
dependencies = ["pydantic>=2.14,<3", "annotated-types"]

[project.optional-dependencies]
test = ["pytest>=9"]

[tool.pytest.ini_options]
pythonpath = ["."]

# With its own ruff settings, this directory does not inherit those of the enclosing project.
[tool.ruff.format]
exclude = ["*"]

[tool.ruff.lint]
ignore = [
    "PYI042", # Types keep the names that the definition gives them.
    "UP037",  # Inside a generic alias, a class that is defined later still needs its quotes.
    "UP040",  # isinstance takes a plain union, but not one from a type statement.
]
`;

const emitStarImport = (module: string): string => `from .${module} import *`;

/** Returns the package's `__init__.py`. */
export function emitInitModule({ name, description }: Program): string {
  // A type checker treats only `import a as a` and star imports as re-exports.
  const runtimeImports = Object.entries(runtimeExports).flatMap(([module, symbols]) =>
    symbols.map((symbol) => `from .runtime.${module} import ${symbol} as ${symbol}`),
  );
  const imports = [...["decoders", "models", "routing"].map(emitStarImport), ...runtimeImports, emitStarImport("tags")];
  return `${formatDocstring(description?.trim() || `The ${name} protocol.`)}

from . import _startup

with _startup.pause_garbage_collection():
${indent(imports.join("\n"))}
`;
}
