import type { EventDefinition, Program } from "../../ir/program.js";
import { getManualFunctionName, getManualFunctions } from "../../projections/manual.js";
import { emitEventSwitch, emitManualInterface } from "./manual.js";
import { createWriter, quote } from "./syntax.js";

/** Emits `persistence.ts`, which exports `isDurable`. */
export function emitPersistenceModule(program: Program): string {
  const writer = createWriter();
  const referenceType = (name: string) => writer.referenceType("./messages.js", name);
  const members = getManualFunctions(program)
    .filter(({ kind }) => kind === "persistence")
    .map(({ name, event }) => `${name}: (msg: ${referenceType("EventOf")}<${quote(event.name)}>) => boolean;`);
  const manualParameter = members.length > 0 ? ", manual: ManualPersistence" : "";
  writer.writeSection(emitManualInterface("persistence", members));
  writer.writeSection(`/** Whether \`msg\` must be stored, so that it is available after a restart. */
export function isDurable(msg: ${referenceType("EventMsg")}${manualParameter}): boolean {
${emitEventSwitch(program, emitDurability)}
}`);
  return writer.toString();
}

/** `persistence: todo` is durable, because a stored event can be deleted later but a lost one cannot be restored. */
function emitDurability(event: EventDefinition): string {
  if (event.persistence === "manual") return `manual.${getManualFunctionName("persistence", event)}(msg)`;
  return String(event.persistence !== "transient");
}
