import { getChildLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { findClosestName } from "../../diagnostics/format-text.js";
import { getMessages } from "../../ir/program.js";
import type { Rule } from "./rule.js";

/** Reports each undeclared tag, which `hasTag` would never match. */
export const checkTags: Rule = (program) =>
  getMessages(program).flatMap(({ source, tags }) =>
    tags.flatMap((tag, index) => {
      if (program.tags.has(tag)) return [];
      const options = {
        fix: "Declare it under the top-level tags.",
        nearest: findClosestName(tag, program.tags.keys()),
      };
      return createFinding(
        "unknown-tag",
        getChildLocation(source, "tags", index),
        `There is no tag "${tag}".`,
        options,
      );
    }),
  );
