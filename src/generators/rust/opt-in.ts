import header from "../../../templates/rust/opt_in.rs?raw";
import { getOptInTable } from "../../experimental/opt-in.js";
import type { Program } from "../../ir/program.js";
import { createWriter, formatRawString, skipRustfmt } from "./syntax.js";

/** Writes one entry on each line, so that a change to the protocol changes few lines. */
function formatTableMember(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const lines = Object.entries(value).map(([key, entry]) => `\n    ${JSON.stringify(key)}: ${JSON.stringify(entry)}`);
  return `{${lines.join()}\n  }`;
}

/** Returns `opt_in.rs`: the filter's functions, and the opt-in table as JSON. */
export function emitOptInModule(program: Program): string {
  const members = Object.entries(getOptInTable(program)).map(
    ([key, value]) => `\n  "${key}": ${formatTableMember(value)}`,
  );
  const writer = createWriter(header.trimEnd());
  writer.writeSection("/// Locates the experimental parts of each message and result.");
  writer.writeLine(skipRustfmt(`const TABLE: &str = ${formatRawString(`{${members.join()}\n}`)};`));
  return writer.toString();
}
