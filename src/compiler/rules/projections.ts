import { getChildLocation, getKeyLocation, getWordLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { findOperation, getEvents, getOperationsSentBy } from "../../ir/program.js";
import { getManualFunctions } from "../../projections/manual.js";
import { planProjection } from "../../projections/plan.js";
import type { Rule } from "./rule.js";
import { createUnknownMessageFinding } from "./unknown-names.js";

/** Reports each event without `projection`, which would reach no client. */
export const checkProjectionsDeclared: Rule = (program) =>
  getEvents(program)
    .filter((event) => event.projection === undefined)
    .map(({ name, source }) => {
      const message = `"${name}" does not say how it reaches the wire.`;
      const fix = "Add projection: the name of a server notification, or none to keep it inside the engine.";
      return createFinding("projection-missing", getKeyLocation(source, "projection"), message, { fix });
    });

/** Reports each projection to an unknown message, which would send nothing. */
export const checkProjectionTargets: Rule = (program) =>
  getEvents(program).flatMap(({ source, projection }) =>
    (projection?.to ?? []).flatMap((name, index) => {
      if (findOperation(program, "server", name)) return [];
      const location = getWordLocation(getChildLocation(source, "projection", "to", index), name);
      return createUnknownMessageFinding(name, location, "server message", getOperationsSentBy(program, "server"));
    }),
  );

/** Reports each automatic projection that could produce an invalid message or lose a field. */
export const checkProjectionPlans: Rule = (program) =>
  getEvents(program).flatMap((event) => planProjection(program, event).findings);

/** Reports two events whose manual functions would have one name, since all of those share a file. */
export const checkManualFunctionNames: Rule = (program) => {
  const eventNames = new Map<string, string>();
  return getManualFunctions(program).flatMap(({ name, event }) => {
    const otherEventName = eventNames.get(name);
    eventNames.set(name, otherEventName ?? event.name);
    if (otherEventName === undefined) return [];
    const message = `The events ${otherEventName} and ${event.name} would both need a manual function called ${name}.`;
    return createFinding("name-clash", getKeyLocation(event.source), message, { fix: "Rename one of the events." });
  });
};
