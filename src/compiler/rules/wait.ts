import { getChildLocation, getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getValueErrors } from "./examples.js";
import type { Rule } from "./rule.js";

/** Reports each server request without a valid `wait`, since a client may never respond. */
export const checkWaits: Rule = ({ messages, graph }) =>
  [...messages.serverRequests.values()].flatMap(({ name, source, wait, output = graph.any }) => {
    if (wait === undefined) {
      const message = `"${name}" does not say how long the server waits.`;
      const fix = "Add wait: block, suspend, or { timeoutMs, otherwise }.";
      return createFinding("wait-missing", getKeyLocation(source, "wait"), message, { fix });
    }
    if (typeof wait === "string") return [];
    const errors = getValueErrors(output, wait.otherwise, getChildLocation(source, "wait", "otherwise"));
    const fix = "Write a result that a client could have sent.";
    return errors.map(({ location, reason }) =>
      createFinding("wait-invalid", location, `The fallback is not a result of "${name}": ${reason}.`, { fix }),
    );
  });
