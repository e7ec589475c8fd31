import header from "../../../templates/rust/projections.rs?raw";
import { getEvents, getProjectionTargets, type Message, messageGroups } from "../../ir/program.js";
import { planProjection } from "../../projections/plan.js";
import type { CodeWriter } from "../code-writer.js";
import { getManualMethodNames, getPayloadArguments, getPayloadParameters } from "./manual.js";
import { emitMatch, emitMessageVariant, type MatchArm } from "./messages.js";
import { allocateMemberNames } from "./names.js";
import { StepEmitter } from "./projection-steps.js";
import { createWriter, formatArray, formatBlock, formatDocComment, formatItem, skipRustfmt } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

/** Returns the name of the enum that the manual projection of `event` returns. */
export const getOutputTypeName = (renderer: RustTypeRenderer, event: Message): string =>
  `${renderer.getVariantName(event)}Output`;

/** Writes the enum that limits a manual projection to the messages in its `to`. */
function writeOutputEnum(writer: CodeWriter, renderer: RustTypeRenderer, event: Message): void {
  const typeName = getOutputTypeName(renderer, event);
  const targets = [...new Set(getProjectionTargets(renderer.program, event))];
  const variants = targets.map((target) => `${emitMessageVariant(renderer, target)},`);
  const comment = formatDocComment({ description: `The messages that ${event.name} can be projected to.` });
  const declaration = formatBlock(`#[derive(Debug, Clone, PartialEq)]\npub enum ${typeName}`, variants);
  writer.writeSection(comment + formatItem(declaration));

  const arms = targets.map((target) => {
    const variant = emitMessageVariant(renderer, target, "params");
    const frame = `Frame { message: ${messageGroups[target.group].typeName}::${variant}, envelope }`;
    return `${typeName}::${variant} => Self::${target.kind === "request" ? "Request" : "Notification"}(${frame}),`;
  });
  const signature = `fn from(Frame { message, envelope }: Frame<${typeName}>) -> Self`;
  const conversion = formatBlock(signature, [formatBlock("match message", arms)]);
  writer.writeSection(skipRustfmt(formatBlock(`impl From<Frame<${typeName}>> for Projected`, [conversion])));
}

/** Returns `projections.rs`: the trait `ManualProjections`, `project`, and a function for each automatic projection. */
export function emitProjectionsModule(renderer: RustTypeRenderer): string {
  const { program, types } = renderer;
  const writer = createWriter(header.trimEnd());
  const contextParameter = `context: &${renderer.renderQualifiedType(types.context)}`;

  const methodNames = getManualMethodNames(program, "projection");
  const methods = [...methodNames].map(([event, name]) => {
    const parameters = ["&self", "id: &str", ...getPayloadParameters(renderer, event), contextParameter];
    return `fn ${name}(${parameters.join(", ")}) -> Vec<Frame<${getOutputTypeName(renderer, event)}>>;`;
  });
  writer.writeSection("/// The methods that you implement: one for each event whose projection is manual.");
  writer.writeLine(formatItem(formatBlock("pub trait ManualProjections", methods)));
  for (const event of methodNames.keys()) writeOutputEnum(writer, renderer, event);

  const automaticEvents = getEvents(program).filter((event) => planProjection(program, event).plans.length > 0);
  const functionNames = allocateMemberNames<Message>(automaticEvents, ({ name }) => `project ${name}`, ["project"]);
  function getArm(event: Message): MatchArm {
    const functionName = functionNames.get(event);
    if (functionName !== undefined) {
      const payload = event.input ? "payload" : "&json!({})";
      return { binding: "payload", value: `run(${functionName}, event, ${payload}, context)` };
    }
    const methodName = methodNames.get(event);
    if (methodName === undefined) return { value: "Ok(Vec::new())" };
    const methodArguments = ["&event.id", ...getPayloadArguments(event), "context"];
    return { binding: "payload", value: `collect(manual.${methodName}(${methodArguments.join(", ")}))` };
  }
  const unknownArm = { binding: "other", value: "Err(unknown_event_error(other))" };
  const body = emitMatch(renderer, { group: "events", scrutinee: "&event.msg", getArm, unknownArm });
  const parameters = ["event: &Event", contextParameter];
  if (methodNames.size > 0) parameters.push("manual: &impl ManualProjections");
  const signature = `pub fn project(${parameters.join(", ")}) -> serde_json::Result<Vec<Projected>>`;
  writer.writeSection(
    "/// Returns the wire messages for `event`, in the order in which to send them. Fails if `event` is",
  );
  writer.writeLine("/// unrecognized, or violates a constraint that its Rust type does not enforce.");
  writer.writeLine(formatItem(formatBlock(signature, [body])));

  writeAutomaticProjections(writer, renderer, functionNames);
  return writer.toString();
}

function writeAutomaticProjections(
  writer: CodeWriter,
  { program }: RustTypeRenderer,
  functionNames: ReadonlyMap<Message, string>,
): void {
  const emitter = new StepEmitter();
  for (const [event, name] of functionNames) {
    const messages = planProjection(program, event).plans.map(({ message }) => emitter.emitStep(message));
    const signature = `fn ${name}(event: &Value, payload: &Value, context: &Value) -> Vec<Option<Value>>`;
    writer.writeSection(skipRustfmt(formatBlock(signature, ["let value = payload;", `vec!${formatArray(messages)}`])));
  }
  for (const conversionFunction of emitter.getFunctions()) writer.writeSection(conversionFunction);
}
