import { getChildLocation, type SourceLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { type Json, parsePointer } from "../../json-schema/json.js";
import { isValidValue } from "../../validation/is-valid-value.js";
import { getValidator } from "../../validation/validators.js";
import type { Rule } from "./rule.js";

/** Returns why a `value` that the definition has at `source` is not of `type`, and where in the value. */
export function getValueErrors(
  type: TypeReference,
  value: Json,
  source: SourceLocation,
): { location: SourceLocation; reason: string }[] {
  // A definition may state an integer beyond 2^53, which only the compiled validator rejects.
  if (isValidValue(type, value)) return [];
  return getValidator(type)(value).map((error) => {
    const segments = parsePointer(error.path);
    return {
      location: getChildLocation(source, ...segments),
      reason: `${segments.join(".") || "it"} ${error.message}`,
    };
  });
}

/** Reports each invalid example, since examples become tests and documentation. */
export const checkExamples: Rule = (program) =>
  getMessages(program).flatMap(({ name, source, examples, input }) => {
    const errors = examples.flatMap((example, index) => {
      const location = getChildLocation(source, "examples", index);
      return input ? getValueErrors(input, example, location) : [{ location, reason: "it has no payload or params" }];
    });
    const fix = "Correct the example or the schema. An example is the payload or params alone.";
    return errors.map(({ location, reason }) =>
      createFinding("example-invalid", location, `This example is not valid for "${name}": ${reason}.`, { fix }),
    );
  });
