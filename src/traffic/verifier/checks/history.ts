import { type EventDefinition, getEvents } from "../../../ir/program.js";
import { getValueAt, isRecord, type Json } from "../../../json-schema/json.js";
import { maskPointer } from "../../masking/pointers.js";
import { indexByNameAndAlias } from "../../message-index.js";
import { quoteValue } from "../keys.js";
import { createMaskedValidator } from "../masked-validator.js";
import { includesValue } from "../selectors.js";
import { BuiltInCheck } from "./built-in-check.js";

/** Checks that every stored event is valid, and that none is transient. */
export class HistoryCheck extends BuiltInCheck {
  readonly code = "history";
  readonly #events = indexByNameAndAlias(getEvents(this.program));
  readonly #reportedNames = new Set<string>();

  /** Checks `value`, which is stored at `line`. */
  checkLine(line: number, value: Json): void {
    const { where, event: eventPath } = this.program.history ?? { where: [], event: [] };
    if (!where.every(({ at, values }) => includesValue(values, getValueAt(value, at)))) return;
    const stored = getValueAt(value, eventPath);
    if (!isRecord(stored) || typeof stored["type"] !== "string") {
      const tagPath = [...eventPath, "type"].join(".");
      return this.report(line, `This line should hold an event, but it has no string at ${tagPath}.`);
    }
    const event = this.#events.get(stored["type"]);
    if (!event) return this.#reportUnknownEvent(line, stored["type"]);
    this.exerciseCount++;
    if (event.persistence === "transient") return this.report(line, `${event.name} is transient, but it was stored.`);
    this.#validateEvent(line, event, { ...stored, type: event.name } as Json);
  }

  #validateEvent(line: number, { name, type }: EventDefinition, stored: Json): void {
    const { error, uncheckedPath, isPlainMask } = createMaskedValidator(type)(stored) ?? {};
    const formatPath = (pointer: string) => maskPointer(this.program, { types: [type], origins: [] }, stored, pointer);
    if (error) {
      this.report(line, `The stored ${name} is not valid: ${formatPath(error.path) || "it"} ${error.message}.`);
    } else if (uncheckedPath !== undefined) {
      const cause = `${formatPath(uncheckedPath)} is masked. Verify the unmasked file.`;
      this.report(line, `The stored ${name} cannot be checked: ${cause}`, {
        severity: isPlainMask ? "warning" : "error",
      });
    }
  }

  #reportUnknownEvent(line: number, name: string): void {
    if (this.#reportedNames.has(name)) return;
    this.#reportedNames.add(name);
    const message = `The event ${quoteValue(name)} is not declared, so its persistence is unknown. Add it to "events".`;
    this.report(line, message, { severity: "warning" });
  }
}
