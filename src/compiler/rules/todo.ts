import { getChildLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages } from "../../ir/program.js";
import type { Rule } from "./rule.js";

const fixes = {
  persistence: "Write durable, transient or manual. Until then the event is stored.",
  projection: "Write the name of a server notification, or none. Until then no client sees the event.",
  scope: "Write the name of a scope, or global.",
};

/** Reports each setting that is still `todo`, as `import` writes for what a schema does not say. */
export const checkTodos: Rule = (program) =>
  getMessages(program).flatMap(({ name, source, persistence, projection, scope }) => {
    const settings = { persistence, projection: projection?.kind, scope: scope?.kind };
    return (["persistence", "projection", "scope"] as const)
      .filter((key) => settings[key] === "todo")
      .map((key) =>
        createFinding("todo", getChildLocation(source, key), `The ${key} of "${name}" is not decided.`, {
          fix: fixes[key],
        }),
      );
  });
