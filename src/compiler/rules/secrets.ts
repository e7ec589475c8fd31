import { getChildLocation, getWordLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { findExposedTargets, findSecretInput } from "../../projections/secrets.js";
import { getEvents } from "../../ir/program.js";
import type { Rule } from "./rule.js";

/** Reports each manual projection that may copy a secret to an unmarked field, which `record` would not mask. */
export const checkSecrets: Rule = (program) =>
  getEvents(program).flatMap((event) =>
    findExposedTargets(program, event).map(({ name }) => {
      const input = findSecretInput(program, event);
      const message = `The ${input} of ${event.name} has a secret field, which cannot be tracked through the manual projection to ${name}.`;
      const fix = `In the params of ${name}, set secret: true on each field that receives it. If none does, set secret: false on the params or on one of their fields.`;
      return createFinding(
        "secret-exposed",
        getWordLocation(getChildLocation(event.source, "projection"), name),
        message,
        { fix },
      );
    }),
  );
