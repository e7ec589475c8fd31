import { type EventDefinition, getProjectionTargets, type Operation, type Program } from "../../ir/program.js";
import { getManualFunctionName, getManualFunctions } from "../../projections/manual.js";
import { planProjection } from "../../projections/plan.js";
import { emitEventSwitch, emitManualInterface } from "./manual.js";
import { getSelectorTypeName } from "./names.js";
import { StepEmitter } from "./projection-steps.js";
import { createWriter, emitUnionType, quote } from "./syntax.js";

const emitArrayType = (members: readonly string[]): string => `(${emitUnionType(members)})[]`;

/** Emits `projections.ts`, which exports `project`. */
export function emitProjectionsModule(program: Program): string {
  const writer = createWriter();
  const stepEmitter = new StepEmitter(writer);
  const referenceType = (name: string) => writer.referenceType("./messages.js", name);

  /** A request is returned without its id, which the connection assigns. */
  function emitTargetType({ kind, group, name }: Operation): string {
    const type = `${referenceType(getSelectorTypeName(group))}<${quote(name)}>`;
    return kind === "request" ? `Omit<${type}, ${quote(program.binding.layout.id)}>` : type;
  }

  function emitResult(event: EventDefinition): string {
    if (event.projection?.kind === "manual") {
      return `manual.${getManualFunctionName("projection", event)}({ ...event, msg }, context)`;
    }
    const { plans } = planProjection(program, event);
    return `[${plans.map(({ message }) => stepEmitter.emit(message)).join(", ")}]`;
  }

  const manualFunctions = getManualFunctions(program).filter(({ kind }) => kind === "projection");
  const members = manualFunctions.map(({ name, event }) => {
    const eventType = `{ id: string; msg: ${referenceType("EventOf")}<${quote(event.name)}> }`;
    const resultType = emitArrayType(getProjectionTargets(program, event).map(emitTargetType));
    return `${name}: (event: ${eventType}, context: ProjectionContext) => ${resultType};`;
  });
  writer.writeSection(emitManualInterface("projection", members));

  const eventSwitch = emitEventSwitch(program, emitResult, (result) => result === "[]");
  const hasManualFunctions = manualFunctions.length > 0;
  const parameters = [
    `event: ${referenceType("Event")}`,
    `${hasManualFunctions || stepEmitter.readsContext ? "context" : "_context"}: ${referenceType("ProjectionContext")}`,
    hasManualFunctions ? "manual: ManualProjections" : "_manual?: ManualProjections",
  ];
  const requests = manualFunctions
    .flatMap(({ event }) => getProjectionTargets(program, event))
    .filter(({ kind }) => kind === "request");
  const resultType = emitArrayType([referenceType("ServerNotification"), ...requests.map(emitTargetType)]);
  writer.writeSection(`/** Converts \`event\` to wire messages, in the order in which they must be sent. */
export function project(${parameters.join(", ")}): ${resultType} {
const { msg } = event;
${eventSwitch}
}`);
  stepEmitter.writeFunctions();
  return writer.toString();
}
