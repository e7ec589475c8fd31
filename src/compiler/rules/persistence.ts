import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getEvents } from "../../ir/program.js";
import type { Rule } from "./rule.js";

/** Reports each event without `persistence`. No default is safe: one loses history, the other replays transient events. */
export const checkPersistence: Rule = (program) =>
  getEvents(program)
    .filter((event) => event.persistence === undefined)
    .map(({ name, source }) => {
      const message = `"${name}" does not say whether it survives a restart.`;
      const fix = "Add persistence: durable, transient or manual.";
      return createFinding("persistence-missing", getKeyLocation(source, "persistence"), message, { fix });
    });
