import type { Operation, Program, Side } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { type Json, type JsonObject, toCanonicalJson } from "../../json-schema/json.js";
import { getValidator } from "../../validation/validators.js";
import type { MaskedMessage } from "../masking/masker.js";
import type { CheckResults } from "../trace.js";
import { getCallDigest, getOutputDigest, getReconcileDigest } from "../verifier/digests.js";
import { findMaskedValues } from "../verifier/masked-values.js";
import { createReconcileMonitor } from "../verifier/monitors/reconcile.js";
import { PromiseReporter } from "../verifier/promise-reporter.js";
import { createRoute, type Route } from "../verifier/routes.js";
import type { SelectorHandler } from "../verifier/selectors.js";

interface ReconcileState {
  digest: string;
  reporter: PromiseReporter;
  violationCount: number;
}

/** Runs, on the unmasked messages of one connection, the checks that `verify` cannot run on the masked ones. */
export class UnmaskedChecks {
  readonly #program: Program;
  readonly #reconcileStates: ReconcileState[] = [];
  readonly #handlers: SelectorHandler[] = [];
  readonly #routes = new Map<Operation, Route>();
  /** The inputs of the pending requests whose responses a selector reads. */
  readonly #pendingInputs = new Map<string, Json | undefined>();
  #hasMasked = false;

  constructor(program: Program) {
    this.#program = program;
    for (const promise of program.promises.values()) {
      if (promise.witness.kind !== "reconcile") continue;
      const reporter = new PromiseReporter(promise, { onViolation: () => state.violationCount++ }, true);
      const state: ReconcileState = { digest: getReconcileDigest(promise.witness), reporter, violationCount: 0 };
      this.#reconcileStates.push(state);
      this.#handlers.push(...createReconcileMonitor(promise.witness, reporter, program).handlers);
    }
  }

  /** Adds the results for `message` to `results`, which the members of a batch share. */
  checkMessage(from: Side, message: JsonObject, masked: MaskedMessage, results: CheckResults): void {
    const { operation } = masked;
    if (!operation) return;
    if (masked.message !== message) {
      this.#hasMasked = true;
      this.#checkSchema(operation, message, masked.message, results);
    }
    if (this.#reconcileStates.length === 0) return;
    this.#runSelectors(from, operation, message);
    for (const state of this.#reconcileStates) {
      const { digest, reporter, violationCount } = state;
      if (this.#hasMasked && reporter.exerciseCount > 0) addResult(results, digest, violationCount === 0);
      reporter.exerciseCount = 0;
      state.violationCount = 0;
    }
  }

  #checkSchema(operation: Operation, message: JsonObject, maskedMessage: JsonObject, results: CheckResults): void {
    const program = this.#program;
    const { binding } = program;
    const { role, output } = binding.decodeFrame(message);
    if (role !== "response") {
      const frameType = binding.getFrameType(operation);
      if (!hasConstrainedMask(frameType, maskedMessage)) return;
      const errors = getValidator(frameType)(binding.normalizeCall(operation, message));
      addResult(results, getCallDigest(program, operation), errors.length === 0);
    } else if (operation.output && hasConstrainedMask(operation.output, binding.decodeFrame(maskedMessage).output)) {
      const errors = getValidator(operation.output)(output);
      addResult(results, getOutputDigest(program, operation.output), errors.length === 0);
    }
  }

  #runSelectors(from: Side, operation: Operation, message: JsonObject): void {
    const { binding } = this.#program;
    const route = this.#routes.getOrInsertComputed(operation, () =>
      createRoute(this.#program, operation, this.#handlers),
    );
    const entry = { line: 0, t: undefined, from, message };
    const { role, id, input } = binding.decodeFrame(message);
    if (role !== "response") for (const step of route.callSteps) step(message, entry, undefined);
    if (route.responseSteps.length === 0) return;

    const requestKey = toCanonicalJson([operation.sender, id ?? null]);
    if (role !== "response") return void this.#pendingInputs.set(requestKey, input);
    const view = binding.createResponseView(message, this.#pendingInputs.get(requestKey));
    if (this.#pendingInputs.delete(requestKey)) for (const step of route.responseSteps) step(view, entry, undefined);
  }
}

/** Most masked values are unconstrained strings, for which no validator has to be compiled. */
const hasConstrainedMask = (type: TypeReference, value: Json | undefined): boolean =>
  value !== undefined && findMaskedValues(type, value).some(({ isConstrained }) => isConstrained);

function addResult(results: CheckResults, digest: string, isValid: boolean): void {
  results[digest] = isValid && results[digest] !== false;
}
