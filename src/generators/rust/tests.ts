import type { UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages, type Message, type MessageGroup, messageGroups, type Program } from "../../ir/program.js";
import type { ManualFunction } from "../../projections/manual.js";
import type { CodeWriter } from "../code-writer.js";
import { createEnforcedCases } from "../enforced-cases.js";
import type { MessageCases, ValueCases } from "../tests/cases.js";
import { createUnknownName } from "../tests/mutations.js";
import { getManualMethodNames, getPayloadParameters } from "./manual.js";
import { allocateMemberNames, getCrateName } from "./names.js";
import { getOutputTypeName } from "./projections.js";
import { createWriter, formatBlock, formatRawString, skipRustfmt } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

interface TestFunction {
  title: string;
  body: string;
}

const header = `#![allow(dead_code, non_snake_case, unused_imports, confusable_idents, mixed_script_confusables, uncommon_codepoints)]
#![recursion_limit = "1024"]

mod harness;

use harness::{assert_json_eq, check, decode, iter_items};
use protocol::{HasTags, types};`;

/** Returns the cases as JSON with one case on each line, so that a change to a case changes one line. */
function formatCases(casesByKind: Record<string, readonly unknown[]>): string {
  const members = Object.entries(casesByKind).flatMap(([kind, cases]) => {
    const lines = cases.map((testCase) => `\n        ${JSON.stringify(testCase)}`);
    return lines.length > 0 ? `\n    "${kind}": [${lines.join()}\n    ]` : [];
  });
  return formatRawString(`{${members.join()}\n}`);
}

const emitCheck = (type: string, casesByKind: Record<string, readonly unknown[]>): string =>
  `check::<${type}>(${formatCases(casesByKind)})`;

const emitExpectation = (key: string, getActual: string): string => `\n.expect("${key}", ${getActual})`;

/** Returns the type that the samples of `group` are decoded as. */
function getSampleType(group: MessageGroup): string {
  const { typeName, isRequest } = messageGroups[group];
  if (group === "events") return `protocol::${typeName}`;
  return `protocol::${isRequest ? "Request" : "Frame"}<protocol::${typeName}>`;
}

/** Returns the expression for the message inside the decoded sample `sent`. */
const getMessageExpression = ({ kind }: Message): string => (kind === "event" ? "sent" : "sent.message");

function createMessageTest(
  program: Program,
  { message, durable }: MessageCases,
  cases: ValueCases,
  isDurableFunction: string,
): TestFunction {
  const { typeName, tag } = messageGroups[message.group];
  const samples = cases.samples.map((sample) => ({ ...sample, tags: message.tags, durable }));
  const aliases = message.aliases.map((alias) => ({ title: "a former name", at: [tag], to: alias }));
  let body = emitCheck(getSampleType(message.group), { ...cases, samples, aliases });
  if (program.tags.size > 0) body += emitExpectation("tags", `|sent| ${getMessageExpression(message)}.tags().to_vec()`);
  if (durable !== undefined) body += emitExpectation("durable", isDurableFunction);
  if (samples[0]!.route) body += emitExpectation("route", "protocol::route_of");
  if (samples.at(-1)!.stable) body += emitExpectation("stable", "|sent| protocol::for_connection(sent, STABLE)");
  return { title: `${typeName} ${message.name}`, body };
}

function createResultTest(renderer: RustTypeRenderer, request: Message, cases: ValueCases): TestFunction {
  const method = `protocol::${request.sender}_requests::${renderer.getVariantName(request)}`;
  let body = emitCheck(`<${method} as protocol::Method>::Result`, { ...cases });
  if (request.sender === "client") {
    body += emitExpectation("stable", `|result| protocol::result_for_connection::<${method}>(result, STABLE)`);
  }
  return { title: `${messageGroups[request.group].typeName} ${request.name} result`, body };
}

/** Gives a sample of `message` a name that is not declared, as a newer peer might send. */
function createUnknownMessageTest(program: Program, message: Message, cases: ValueCases): TestFunction {
  const { tag, typeName } = messageGroups[message.group];
  const knownNames = getMessages(program, [message.group]).flatMap(({ name, aliases }) => [name, ...aliases]);
  const unknownName = createUnknownName((name) => knownNames.includes(name));
  const value = { ...(cases.samples.at(-1)!.value as object), [tag]: unknownName };
  const check = emitCheck(getSampleType(message.group), {
    samples: [{ title: "an unknown name", value, unknown: true }],
  });
  const isUnknown = `|sent| matches!(${getMessageExpression(message)}, protocol::${typeName}::Unrecognized(_))`;
  return { title: `unknown ${typeName}`, body: check + emitExpectation("unknown", isUnknown) };
}

function createTests(renderer: RustTypeRenderer, report: (finding: UnresolvedFinding) => void): TestFunction[] {
  const { program } = renderer;
  const { messageCases, typeCases } = createEnforcedCases(program, report);
  const hasManualPersistence = getManualMethodNames(program, "persistence").size > 0;
  const isDurable = hasManualPersistence ? "|msg| protocol::is_durable(msg, &NoManual)" : "protocol::is_durable";

  const tests: TestFunction[] = [];
  const unknownMessageTests = new Map<MessageGroup, TestFunction>();
  for (const cases of messageCases) {
    const { message, whole, result, projections } = cases;
    if (whole) {
      tests.push(createMessageTest(program, cases, whole, isDurable));
      unknownMessageTests.getOrInsertComputed(message.group, () => createUnknownMessageTest(program, message, whole));
    }
    if (result) tests.push(createResultTest(renderer, message, result));
    if (projections.length > 0) {
      tests.push({
        title: `projection of ${message.name}`,
        body: `check_projections(${formatCases({ projections })})`,
      });
    }
  }
  tests.push(...[...unknownMessageTests.values()].toReversed());
  for (const { name, declaration, cases } of typeCases) {
    tests.push({ title: `type ${name}`, body: emitCheck(renderer.renderQualifiedType(declaration), { ...cases }) });
  }
  return tests;
}

/** Writes an implementation of a manual trait. The tests never call its methods. */
function writeManualStub(writer: CodeWriter, renderer: RustTypeRenderer, kind: ManualFunction["kind"]): void {
  const methods = [...getManualMethodNames(renderer.program, kind)].map(([event, name]) => {
    const payload = getPayloadParameters(renderer, event).map((parameter) => `_${parameter}`);
    if (kind === "persistence") return `fn ${name}(${["&self", ...payload].join(", ")}) -> bool { unreachable!() }`;
    const parameters = ["&self", "_: &str", ...payload, `_: &${renderer.renderQualifiedType(renderer.types.context)}`];
    const returnType = `Vec<protocol::Frame<protocol::projections::${getOutputTypeName(renderer, event)}>>`;
    return `fn ${name}(${parameters.join(", ")}) -> ${returnType} { unreachable!() }`;
  });
  const trait = kind === "projection" ? "ManualProjections" : "ManualPersistence";
  if (methods.length > 0)
    writer.writeSection(skipRustfmt(formatBlock(`impl protocol::${trait} for NoManual`, methods)));
}

/** Returns the function that projects each event, then decodes and routes its messages as a client does. */
function emitProjectionCheck(program: Program): string {
  const manualArgument = getManualMethodNames(program, "projection").size > 0 ? ", &NoManual" : "";
  return `fn check_projections(cases: &str) {
    for case in iter_items(&serde_json::from_str::<serde_json::Value>(cases).unwrap()["projections"]) {
        let (event, context) = (decode(&case["event"]).unwrap(), decode(&case["context"]).unwrap());
        let receive = |sent| {
            let message: protocol::Frame<protocol::ServerNotification> = decode(&serde_json::json!(sent)).unwrap();
            serde_json::json!({ "message": message, "route": protocol::route_of(&message) })
        };
        let actual: Vec<_> = protocol::project(&event, &context${manualArgument}).unwrap().into_iter().map(receive).collect();
        assert_json_eq(&actual, &case["sends"], case);
    }
}`;
}

/** Returns the crate's tests, which run the same cases as the TypeScript tests. */
export function emitTestsModule(renderer: RustTypeRenderer, report: (finding: UnresolvedFinding) => void): string {
  const { program } = renderer;
  const writer = createWriter(header);
  writer.writeSection(skipRustfmt(`use ${getCrateName(program).replaceAll("-", "_")} as protocol;`));
  writer.writeSection("const STABLE: protocol::Connection = protocol::Connection { experimental: false };");
  writer.writeSection("struct NoManual;");
  writeManualStub(writer, renderer, "projection");
  writeManualStub(writer, renderer, "persistence");
  writer.writeSection(emitProjectionCheck(program));
  for (const [{ body }, name] of allocateMemberNames(createTests(renderer, report), ({ title }) => title)) {
    writer.writeSection("#[test]");
    writer.writeLine(skipRustfmt(formatBlock(`fn ${name}()`, [`${body};`])));
  }
  return writer.toString();
}
