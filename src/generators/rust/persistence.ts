import type { Message } from "../../ir/program.js";
import { getManualMethodNames, getPayloadArguments, getPayloadParameters } from "./manual.js";
import { emitMatch, type MatchArm } from "./messages.js";
import { allowUnusedImports, createWriter, formatBlock, formatItem } from "./syntax.js";
import type { RustTypeRenderer } from "./type-renderer.js";

/** Returns `persistence.rs`, which has `is_durable` and the trait `ManualPersistence`. */
export function emitPersistenceModule(renderer: RustTypeRenderer): string {
  const writer = createWriter(allowUnusedImports, { crate: ["EventMsg", "types"] });
  const methodNames = getManualMethodNames(renderer.program, "persistence");
  const methods = [...methodNames].map(([event, name]) => {
    const parameters = ["&self", ...getPayloadParameters(renderer, event)];
    return `fn ${name}(${parameters.join(", ")}) -> bool;`;
  });
  writer.writeSection("/// The methods that you implement: one for each event whose persistence is manual.");
  writer.writeLine(formatItem(formatBlock("pub trait ManualPersistence", methods)));

  function getArm(event: Message): MatchArm {
    const methodName = methodNames.get(event);
    if (methodName === undefined) return { value: String(event.persistence !== "transient") };
    return { binding: "payload", value: `manual.${methodName}(${getPayloadArguments(event).join(", ")})` };
  }
  const parameters = methodNames.size > 0 ? "msg: &EventMsg, manual: &impl ManualPersistence" : "msg: &EventMsg";
  const body = emitMatch(renderer, { group: "events", scrutinee: "msg", getArm, unknownArm: { value: "true" } });
  writer.writeSection("/// Whether an event is stored, and so survives a restart. An unrecognized event is durable.");
  writer.writeLine(formatItem(formatBlock(`pub fn is_durable(${parameters}) -> bool`, [body])));
  return writer.toString();
}
