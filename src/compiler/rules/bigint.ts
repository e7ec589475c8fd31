import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getAlternatives } from "../../ir/alternatives.js";
import { getMessages, getPartTypes } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { type Schema, visitChildren } from "../../json-schema/schema.js";
import type { Rule } from "./rule.js";

/** Reports `bigint: true` on a schema that is not an integer, where it would have no effect. */
export const checkBigIntTypes: Rule = (program) => {
  const { graph } = program;
  const references: TypeReference[] = [];
  function collect(schema: Schema): void {
    if (typeof schema === "boolean") return;
    if (schema.bigint) references.push(graph.getReference(schema));
    visitChildren(schema, collect);
  }
  graph.schemas.forEach(collect);
  for (const { schema } of getMessages(program).flatMap(getPartTypes)) collect(schema);

  const fix = "Write { type: integer, bigint: true }. For an array, put that under items.";
  return references
    .filter((reference) => !getAlternatives(reference).some(({ type }) => type.kind === "number" && type.isBigInt))
    .map(({ source }) =>
      createFinding("invalid-value", getKeyLocation(source, "bigint"), "Only an integer can be a bigint.", { fix }),
    );
};
