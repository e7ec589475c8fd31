import type { UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages, messageGroupKeys, messageGroups, type Program } from "../../ir/program.js";
import { createEnforcedCases } from "../enforced-cases.js";
import type { MessageCases, ValueCases } from "../tests/cases.js";
import { createUnknownName } from "../tests/mutations.js";
import { escapeInvisibleCharacters } from "../visible.js";
import { getDecoderName, getPackageName, getResultDecoderName } from "./names.js";
import type { ModelsPlan } from "./plan-models.js";

/** A decoder and its test cases, as the generated test module reads them. */
export type TestSuite = Record<string, string | unknown[]>;

/** Python has no opt-in filter, so its samples need only these members. */
function selectCases({ samples, refused, tolerated }: ValueCases): TestSuite {
  return { samples: samples.map(({ title, value, route }) => ({ title, value, route })), refused, tolerated };
}

function createMessageSuites({ message, whole, result, tags }: MessageCases, plan: ModelsPlan): TestSuite[] {
  const { typeName, tag } = messageGroups[message.group];
  const { name, sender } = message;
  const suites: TestSuite[] = [];
  if (whole) {
    const className = plan.typeNames.get(plan.messageClasses.get(message)!)!;
    const aliases = message.aliases.map((alias) => ({ title: alias, at: [tag], to: alias }));
    suites.push({
      title: name,
      decoder: getDecoderName(typeName),
      class: className,
      ...selectCases(whole),
      aliases,
      tags,
    });
  }
  if (result) {
    const decoder = getResultDecoderName(sender);
    suites.push({ title: `the result of ${name}`, decoder, method: name, ...selectCases(result) });
  }
  return suites;
}

function createUnknownMessageSuites(program: Program): TestSuite[] {
  const knownNames = new Set(getMessages(program).flatMap(({ name, aliases }) => [name, ...aliases]));
  const unknownName = createUnknownName((name) => knownNames.has(name));
  return messageGroupKeys.map((group) => {
    const { typeName, tag } = messageGroups[group];
    const unknown = [{ title: unknownName, value: { [tag]: unknownName } }];
    return { title: typeName, decoder: getDecoderName(typeName), unknown };
  });
}

/** Returns the suites for unknown messages, for each message, and for each type that no message reaches. */
export function createTestSuites(
  program: Program,
  plan: ModelsPlan,
  report: (finding: UnresolvedFinding) => void,
): TestSuite[] {
  const { messageCases, typeCases } = createEnforcedCases(program, report);
  const typeSuites = typeCases.map(({ name, declaration, cases }) => ({
    title: `the type ${name}`,
    decoder: "decode",
    type: plan.typeNames.get(declaration)!,
    ...selectCases(cases),
  }));
  const messageSuites = messageCases.flatMap((cases) => createMessageSuites(cases, plan));
  return [...createUnknownMessageSuites(program), ...messageSuites, ...typeSuites];
}

/** Writes one case on each line, so that a change to the protocol changes few lines. */
function formatSuite(suite: TestSuite): string {
  const members = Object.entries(suite).flatMap(([key, value]) => {
    if (typeof value === "string") return `"${key}": ${JSON.stringify(value)}`;
    const lines = value.map((testCase) => `\n        ${JSON.stringify(testCase)}`);
    return lines.length > 0 ? `"${key}": [${lines.join(",")}\n      ]` : [];
  });
  return `    {\n      ${members.join(",\n      ")}\n    }`;
}

/** Returns `cases.json`. */
export function emitCasesFile(program: Program, suites: readonly TestSuite[]): string {
  return escapeInvisibleCharacters(`{
  "package": "${getPackageName(program)}",
  "suites": [
${suites.map(formatSuite).join(",\n")}
  ]
}
`);
}
