import { findClosestName } from "../../../diagnostics/format-text.js";
import type { Side } from "../../../ir/program.js";
import { getOperationIndex } from "../../message-index.js";
import { getPeer, type TraceEntry } from "../../trace.js";
import { quoteValue } from "../keys.js";
import { BuiltInCheck } from "./built-in-check.js";

/** Reports each undeclared operation once. It is a warning, since a newer peer may have more operations. */
export class UnknownMethodCheck extends BuiltInCheck {
  readonly code = "unknown-method";
  readonly #reportedNames = { client: new Set<string>(), server: new Set<string>() };

  reportUnknownName({ line, from }: TraceEntry, name: string): void {
    if (this.#reportedNames[from].has(name)) return;
    this.#reportedNames[from].add(name);
    const message = `The ${from} sent ${quoteValue(name)}, which the definition does not declare for it.`;
    this.report(line, message + this.#getHint(from, name), { severity: "warning" });
  }

  #getHint(sender: Side, name: string): string {
    const index = getOperationIndex(this.program);
    const peer = getPeer(sender);
    if (index[peer].has(name)) return ` Only the ${peer} sends it.`;
    const closestName = findClosestName(name, index[sender].keys());
    return closestName ? ` Did you mean "${closestName}"?` : "";
  }
}
