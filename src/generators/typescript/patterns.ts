import { getKeyLocation, type SourceLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { collectPatterns } from "../../ir/patterns.js";
import { getMessages, getPartTypes, type Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { isExponentialPattern } from "../../json-schema/patterns.js";

/** Reports each pattern that a generated decoder could take exponential time to match. */
export function checkPatterns(program: Program): UnresolvedFinding[] {
  const { graph, binding } = program;
  const declarations = graph.declarationNames.map((name) => graph.getDeclaration(name));
  return [
    ...declarations.flatMap((reference) => checkTypes(reference.source, [reference])),
    ...getMessages(program).flatMap((message) => checkTypes(message.source, getPartTypes(message))),
    ...checkTypes(graph.sourceMap.getLocation(["wire", "envelope"]), [binding.envelope]),
  ];
}

/** `owner` is the location of the type, message or envelope that contains `references`. */
function checkTypes(owner: SourceLocation, references: readonly TypeReference[]): UnresolvedFinding[] {
  const exponentialPatterns = collectPatterns(references).filter(isExponentialPattern);
  return exponentialPatterns.map((pattern) => {
    const message = `The pattern ${pattern} in "${owner.path.at(-1)}" backtracks exponentially, so one short message can hang a decoder.`;
    const fix =
      "Rewrite it so that a string can match each repeated group in only one way, such as a+ instead of (a+)+.";
    return createFinding("pattern-backtracking", getKeyLocation(owner), message, { fix });
  });
}
