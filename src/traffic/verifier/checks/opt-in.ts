import { findExperimentalPaths, getMark, getOptInTable } from "../../../experimental/opt-in.js";
import type { Operation } from "../../../ir/program.js";
import type { TypeReference } from "../../../ir/type-reference.js";
import { formatPointer, getValueAt, type Json } from "../../../json-schema/json.js";
import { containsType } from "../../../projections/value-schemas.js";
import { isMask } from "../../masking/masks.js";
import { maskPointer } from "../../masking/pointers.js";
import { getCallValueType, getResponseValueType } from "../../masking/value-type.js";
import { unmaskFix } from "../mask-reporter.js";
import { findMaskedValues } from "../masked-values.js";
import { createPatternGuard } from "../pattern-guard.js";
import type { Route } from "../routes.js";
import { type MessageStep, readMasked } from "../selectors.js";
import { BuiltInCheck } from "./built-in-check.js";

/** Checks that a client receives nothing experimental unless it opted in. The program must have `wire.optIn`. */
export class OptInCheck extends BuiltInCheck {
  readonly code = "opt-in";
  readonly #table = getOptInTable(this.program);
  readonly #flag = this.program.wire.optIn!;
  readonly #reportedPaths = new Set<string>();
  #isGranted = false;
  /** The client has opted in, and its request has no response yet. */
  #isPending = false;

  /** Adds the steps of this check to `route`. */
  addSteps(route: Route): void {
    const { operation } = route;
    if (operation.name === this.#flag.request && operation.sender === "client") this.#addFlagSteps(route);
    const step = this.#createExperimentalStep(operation);
    if (step) (operation.sender === "server" ? route.callSteps : route.responseSteps).push(step);
  }

  #addFlagSteps({ callSteps, responseSteps }: Route): void {
    const flagPath = this.#flag.path.split(".");
    callSteps.push((view, { line }) => {
      this.#isPending = getValueAt(view, flagPath) === true;
      if (isMask(readMasked(view, flagPath))) this.#reportMasked(this.#flag.path, line);
    });
    responseSteps.push((view, { message }) => {
      const { error } = this.program.binding.decodeFrame(message);
      if (error === undefined) this.#isGranted = getValueAt(view, flagPath) === true;
      this.#isPending = false;
    });
  }

  /** Creates the step that checks what the server sends for `operation`, unless none of that can be experimental. */
  #createExperimentalStep(operation: Operation): MessageStep | undefined {
    const { program } = this;
    const { binding } = program;
    const { name } = operation;
    const isCall = operation.sender === "server";
    const mark = getMark(this.#table, isCall ? "server" : "clientResults", name);
    if (mark === false) return undefined;
    const subject = isCall ? name : `The response to ${name}`;
    const rootPointer = isCall ? "" : `/${binding.layout.output}`;
    const valueType = isCall ? binding.getFrameType(operation) : (operation.output ?? program.graph.any);
    const frameType = (isCall ? getCallValueType : getResponseValueType)(program, [operation]);
    const runGuarded = createPatternGuard(valueType);
    let hasTimedOut = false;

    return (_view, { line, message, mayHaveMasks }, errorPath) => {
      if (this.#isGranted || this.#isPending || hasTimedOut) return;
      // The parts of an invalid message are not searched. That includes a message whose validation timed out.
      if (errorPath !== undefined && mark !== true) return;
      const value = isCall ? message : binding.decodeFrame(message).output;
      if (value === undefined) return;
      this.exerciseCount++;
      const formatPath = (pointer: string) => maskPointer(program, frameType, message, rootPointer + pointer);
      const pointers = runGuarded(() => findExperimentalPaths(this.#table, mark, value));
      if (!pointers) {
        hasTimedOut = true;
        const fix = "Rewrite the pattern so that it does not backtrack.";
        return this.report(line, `The opt-in cannot be checked: a pattern in the types of ${name} timed out. ${fix}`);
      }
      if (pointers.length === 0 && mayHaveMasks !== false) {
        const maskedPointer = findMaskedExperimentalValue(valueType, value);
        if (maskedPointer !== undefined) this.#reportMasked(`${formatPath(maskedPointer)} of ${name}`, line);
      }
      for (const pointer of pointers) {
        // All items of an array share one violation.
        if (!this.#markReported(`${subject} ${pointer.replace(/\/\d+(?=\/|$)/g, "/*")}`)) continue;
        const predicate = pointer === "" ? "is experimental" : `has the experimental ${formatPath(pointer)}`;
        const { path, request } = this.#flag;
        this.report(line, `${subject} ${predicate}, but the client did not set ${path} in ${request}.`);
      }
    };
  }

  /** Returns false if `path` has been reported already. */
  #markReported(path: string): boolean {
    if (this.#reportedPaths.has(path)) return false;
    this.#reportedPaths.add(path);
    return true;
  }

  #reportMasked(path: string, line: number): void {
    if (this.#markReported(path)) this.report(line, `The opt-in cannot be checked: ${path} is masked. ${unmaskFix}`);
  }
}

/** Returns the pointer of the first masked value in `value` that may have been experimental. */
function findMaskedExperimentalValue(type: TypeReference, value: Json): string | undefined {
  const isExperimental = (reference: TypeReference) => reference.getAnnotation("experimental") === true;
  const maskedValues = findMaskedValues(type, value);
  const match = maskedValues.find(({ text, types }) => isMask(text) && containsType(types, isExperimental));
  return match && formatPointer(match.path);
}
