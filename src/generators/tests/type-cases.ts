import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages, getMessageType, type Program } from "../../ir/program.js";
import { createSample } from "../../samples/create-sample.js";
import { createValueCases, type ReportFinding, sampleSizes, type ValueCases } from "./cases.js";

/** The test cases of one declared type. */
export interface TypeCases {
  name: string;
  cases: ValueCases;
}

/** Returns the names of the declared types that no message reaches, and that therefore need tests of their own. */
export function getUnreachedTypeNames(program: Program): string[] {
  const { graph, contextType } = program;
  const roots = getMessages(program).flatMap((message) => [
    getMessageType(program, message),
    message.output ?? graph.any,
  ]);
  const reachedNames = graph.getReachableNames([...roots, contextType]);
  return graph.declarationNames.filter((name) => !reachedNames.has(name));
}

/** Returns the test cases of each declared type that no message reaches. */
export const createTypeCases = (program: Program, report: ReportFinding): TypeCases[] =>
  getUnreachedTypeNames(program).flatMap((name) => createDeclarationCases(program, name, report) ?? []);

/** Returns the test cases of the type `name`, or reports that no sample of it can be generated. */
export function createDeclarationCases({ graph }: Program, name: string, report: ReportFinding): TypeCases | undefined {
  const reference = graph.getDeclaration(name);
  if (reference.target.kind === "never") return undefined;
  const samples = sampleSizes.map((size) => createSample(reference, size));
  const cases = createValueCases(reference, samples);
  if (cases) return { name, cases };
  const message = `Cannot generate a sample of the type "${name}", so it has no tests.`;
  const fix = "Add examples to the type, with declared fields only.";
  report(createFinding("example-needed", getKeyLocation(reference.source), message, { fix }));
  return undefined;
}
