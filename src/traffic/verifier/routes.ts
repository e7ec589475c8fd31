import type { Operation, Program } from "../../ir/program.js";
import { isNamedIn } from "../message-index.js";
import { createMaskedValidator, type ValidateMasked } from "./masked-validator.js";
import { createSelectorSteps, type MessageStep, type SelectorHandler } from "./selectors.js";

/** The validators and steps that the frames of one operation pass through. */
export interface Route {
  operation: Operation;
  validateCall: ValidateMasked;
  /** Set if the operation is a request. */
  validateOutput: ValidateMasked | undefined;
  callSteps: MessageStep[];
  responseSteps: MessageStep[];
}

/** Creates the route of `operation`, with steps for those of `handlers` whose selectors name it. */
export function createRoute(program: Program, operation: Operation, handlers: readonly SelectorHandler[]): Route {
  const createSteps = (isResponse: boolean) =>
    handlers.flatMap((handler) => {
      const selectors = handler.selectors.filter(
        (selector) => selector.isResponse === isResponse && isNamedIn(operation, selector.methods),
      );
      return selectors.length === 0 ? [] : createSelectorSteps(handler, selectors);
    });
  return {
    operation,
    validateCall: createMaskedValidator(program.binding.getFrameType(operation)),
    validateOutput: operation.output && createMaskedValidator(operation.output),
    callSteps: createSteps(false),
    responseSteps: createSteps(true),
  };
}
