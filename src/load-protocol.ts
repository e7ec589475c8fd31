import { fileURLToPath } from "node:url";
import { compileFile } from "./compiler/compile.js";
import { hasErrors } from "./diagnostics/finding.js";
import { Failure } from "./diagnostics/failure.js";
import { formatReport } from "./diagnostics/reporters/index.js";
import type { Program } from "./ir/program.js";

/** Compiles the definition at `location`. Throws a `Failure` that lists its errors, if it has any. */
export async function loadProtocol(location: string | URL): Promise<Program> {
  const file = typeof location === "string" ? location : fileURLToPath(location);
  const { program, document, findings } = compileFile(file);
  if (!hasErrors(findings)) return program;
  const report = {
    findings: findings.filter((finding) => finding.severity === "error"),
    summary: "The definition was not loaded.",
  };
  throw new Failure(await formatReport(report, "text", () => document.text.split("\n")));
}
