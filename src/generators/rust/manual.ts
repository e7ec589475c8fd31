import type { Message, Program } from "../../ir/program.js";
import { getManualFunctions, type ManualFunction } from "../../projections/manual.js";
import { allocateMemberNames } from "./names.js";
import type { RustTypeRenderer } from "./type-renderer.js";

/** Returns the name of the trait method for each event whose projection or persistence is manual. */
export function getManualMethodNames(program: Program, kind: ManualFunction["kind"]): Map<Message, string> {
  const manualFunctions = getManualFunctions(program).filter((manualFunction) => manualFunction.kind === kind);
  const names = allocateMemberNames(manualFunctions, ({ name }) => name);
  return new Map(names.entries().map(([{ event }, name]) => [event, name]));
}

/** Returns the parameter for the payload of `event`, if it has one. */
export const getPayloadParameters = (renderer: RustTypeRenderer, event: Message): string[] =>
  event.input ? [`payload: &${renderer.renderInputType(event)}`] : [];

/** Returns the argument for the payload of `event`, if it has one. */
export const getPayloadArguments = (event: Message): string[] => (event.input ? ["payload"] : []);
