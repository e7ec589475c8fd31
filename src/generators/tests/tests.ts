// Emits test cases as calls to the functions of templates/tests/harness.ts.

import {
  getEvents,
  getMessages,
  getMessageType,
  type MessageGroup,
  messageGroups,
  type Program,
} from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { toTypedValue } from "../../validation/validators.js";
import { getNameProperty, getSelectorTypeName } from "../typescript/names.js";
import { emitLiteral, quote } from "../typescript/syntax.js";
import type { MessageCases, Sample, ValueCases } from "./cases.js";
import { createUnknownName } from "./mutations.js";
import type { TypeCases } from "./type-cases.js";

/** The arguments of one call to `testValues`. */
interface ValueTest {
  title: string;
  /** The TypeScript type of the samples, as a member of the generated module. */
  typeName: string;
  reference: TypeReference;
  /** An expression for the functions under test. */
  subject: string;
  cases: ValueCases;
  /** Further members of the harness's `Cases`. */
  expectations?: object;
}

/** Emits the JSON text of `value` in single quotes, in which its double quotes need no escape. */
function emitJsonText(value: unknown): string {
  const content = quote(JSON.stringify(value)).slice(1, -1);
  const replacements: Record<string, string> = { '\\"': '"', "'": "\\'" };
  return `'${content.replace(/\\.|'/g, (match) => replacements[match] ?? match)}'`;
}

const emitMembers = (indent: string, members: object): string[] =>
  Object.entries(members).map(([key, value]) => `${indent}${key}: ${emitLiteral(value)},`);

function emitSample({ title, value, ...expectations }: Sample, reference: TypeReference): string[] {
  const indent = " ".repeat(6);
  return [
    "    {",
    ...emitMembers(indent, { title, value: toTypedValue(reference, value) }),
    `${indent}json: ${emitJsonText(value)},`,
    ...emitMembers(indent, expectations),
    "    },",
  ];
}

const emitArrayMember = (key: string, items: readonly unknown[]): string[] =>
  items.length === 0 ? [] : [`  ${key}: [`, ...items.map((item) => `    ${emitLiteral(item)},`), "  ],"];

function emitValueTest({ title, typeName, reference, subject, cases, expectations = {} }: ValueTest): string {
  return [
    `testValues<protocol.${typeName}>(${quote(title)}, ${subject}, {`,
    "  samples: [",
    ...cases.samples.flatMap((sample) => emitSample(sample, reference)),
    "  ],",
    ...emitArrayMember("refused", cases.refused),
    ...emitArrayMember("tolerated", cases.tolerated),
    ...emitMembers("  ", expectations),
    "});\n",
  ].join("\n");
}

/** Emits the tests of a message and of its result. */
export function emitMessageTests(program: Program, { message, whole, result, durable, tags }: MessageCases): string[] {
  const { name, group, aliases, output } = message;
  const tests: ValueTest[] = [];
  if (whole) {
    tests.push({
      title: name,
      typeName: `${getSelectorTypeName(group)}<${quote(name)}>`,
      reference: getMessageType(program, message),
      subject: "subject",
      cases: whole,
      expectations: {
        ...(aliases.length > 0 && { aliases: { member: getNameProperty(program, group), names: aliases } }),
        ...(tags.length > 0 && { tags }),
        ...(durable !== undefined && { durable }),
      },
    });
  }
  if (output && result) {
    const side = message.sender === "client" ? "Client" : "Server";
    const functions = [`decode: (value, options) => protocol.decode${side}Result(${quote(name)}, value, options)`];
    if (message.sender === "client") {
      functions.push(`forConnection: (value, to) => protocol.resultForConnection(${quote(name)}, value, to)`);
    }
    tests.push({
      title: `the result of ${name}`,
      typeName: `${side}Results[${quote(name)}]`,
      reference: output,
      subject: `{ ${functions.join(", ")} }`,
      cases: result,
    });
  }
  return tests.map(emitValueTest);
}

/** Emits the test of a declared type that no message reaches. */
export function emitTypeTest({ graph }: Program, { name, cases }: TypeCases): string {
  return emitValueTest({
    title: `the type ${name}`,
    typeName: `Types[${quote(name)}]`,
    reference: graph.getDeclaration(name),
    subject: `createTypeSubject(protocol.validate, ${quote(name)})`,
    cases,
  });
}

/** Emits the test of an event's projection, if it has cases. */
export function emitProjectionTests(program: Program, { message, projections }: MessageCases): string[] {
  if (projections.length === 0) return [];
  const lines = projections.flatMap(({ title, event, context, sends }) => {
    const members = {
      title,
      event: { ...event, msg: toTypedValue(getMessageType(program, message), event.msg) },
      context: toTypedValue(program.contextType, context),
      sends,
    };
    return ["  {", ...emitMembers("    ", members), "  },"];
  });
  return [[`testProjections(${quote(message.name)}, subject, [`, ...lines, "]);\n"].join("\n")];
}

function emitTestFile(harnessImports: readonly string[], statements: readonly string[]): string {
  const imports = `import * as protocol from "../typescript/index.js";
import { ${harnessImports.join(", ")} } from "./harness.js";\n`;
  return [imports, ...statements].join("\n");
}

const emitSubject = (members: readonly string[]): string =>
  `const subject = {\n${members.map((member) => `  ${member},\n`).join("")}};\n`;

/** Emits the test file of one message group. `tests` come from `emitMessageTests`. */
export function emitMessageTestFile(program: Program, group: MessageGroup, tests: readonly string[]): string {
  const { typeName, from } = messageGroups[group];
  const imports = tests.length > 0 ? ["testUnknown", "testValues"] : ["testUnknown"];
  const functions = [`decode: protocol.decode${typeName}`, "hasTag: protocol.hasTag"];
  if (group === "events") {
    const hasManualPersistence = getEvents(program).some(({ persistence }) => persistence === "manual");
    if (hasManualPersistence) imports.unshift("noManual");
    const manualArgument = hasManualPersistence ? ", noManual" : "";
    functions.push(`isDurable: (msg: protocol.EventMsg) => protocol.isDurable(msg${manualArgument})`);
  } else if (from === "server") {
    functions.push("routeOf: protocol.routeOf", "forConnection: protocol.forConnection");
  }
  const knownNames = new Set(getMessages(program).flatMap(({ name, aliases }) => [name, ...aliases]));
  const unknownName = createUnknownName((name) => knownNames.has(name));
  const unknownNameTest = `testUnknown(subject, ${quote(getNameProperty(program, group))}, ${quote(unknownName)});\n`;
  return emitTestFile(imports, [emitSubject(functions), unknownNameTest, ...tests]);
}

/** Emits `types.test.ts`. `tests` come from `emitTypeTest`. */
export const emitTypeTestFile = (tests: readonly string[]): string =>
  emitTestFile(["createTypeSubject", "testValues"], tests);

/** Emits `projections.test.ts`. `tests` come from `emitProjectionTests`. */
export function emitProjectionTestFile(program: Program, tests: readonly string[]): string {
  const hasManualProjection = getEvents(program).some(({ projection }) => projection?.kind === "manual");
  const subject = emitSubject([
    `project: (event: protocol.Event, context: protocol.ProjectionContext) =>
    protocol.project(event, context${hasManualProjection ? ", noManual" : ""})`,
    "decode: protocol.decodeServerNotification",
    "routeOf: protocol.routeOf",
  ]);
  const imports = hasManualProjection ? ["noManual", "testProjections"] : ["testProjections"];
  return emitTestFile(imports, [subject, ...tests]);
}
