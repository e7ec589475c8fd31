import { type DecodedFrame, isRequestId } from "../../../ir/wire-binding.js";
import type { ValidationError } from "../../../validation/validators.js";
import { isMask } from "../../masking/masks.js";
import { maskPointer } from "../../masking/pointers.js";
import { getCallValueType, getResponseValueType, type ValueType } from "../../masking/value-type.js";
import type { TraceEntry } from "../../trace.js";
import { getCallDigest, getOutputDigest } from "../digests.js";
import type { MaskedValidation } from "../masked-validator.js";
import { normalizeOutput } from "../normalize-output.js";
import type { Route } from "../routes.js";
import { BuiltInCheck } from "./built-in-check.js";

/** What is needed to report the validation of a frame's call or output. */
interface ValidatedPart {
  /** The subject of the violation's message. */
  subject: string;
  frameType: ValueType;
  /** The pointer of the validated value in the frame. */
  rootPointer: string;
  /** The key of the result that `record` stored for the unmasked value. */
  getDigest(): string;
}

/** Checks that each frame is well-formed and has its declared type. Each method returns the pointer of the error. */
export class SchemaCheck extends BuiltInCheck {
  readonly code = "schema";
  #hasReportedPlainMask = false;

  /** Checks a request or notification. `route` is undefined if its name is not declared. */
  checkCall(entry: TraceEntry, { name, id }: DecodedFrame, route: Route | undefined): string | undefined {
    const { program } = this;
    const { binding } = program;
    const { line } = entry;
    if (typeof name !== "string") {
      return this.#reportError(line, "The message", { path: `/${binding.layout.name}`, message: "must be string" });
    }
    if (!route) {
      if (id === undefined || isRequestId(id)) return undefined;
      return this.#reportError(line, name, { path: `/${binding.layout.id}`, message: "must be string or number" });
    }
    this.exerciseCount++;
    const { operation } = route;
    const validation = route.validateCall(binding.normalizeCall(operation, entry.message), entry.mayHaveMasks);
    if (validation) {
      const errorPath = this.#reportValidation(entry, validation, {
        subject: name,
        frameType: getCallValueType(program, [operation]),
        rootPointer: "",
        getDigest: () => getCallDigest(program, operation),
      });
      if (errorPath !== undefined) return errorPath;
    }
    if (route.validateOutput || id === undefined) return undefined;
    const error = { path: `/${binding.layout.id}`, message: "is not allowed on a notification" };
    return this.#reportError(line, name, error);
  }

  /** Checks a response. `route` is that of its request, if the request is known. */
  checkResponse(entry: TraceEntry, { output }: DecodedFrame, route: Route | undefined): string | undefined {
    const { program } = this;
    if (route) this.exerciseCount++;
    const subject = route ? `The response to ${route.operation.name}` : "The message";
    const frameError = program.binding.findResponseError(entry.message, isMask);
    if (frameError) return this.#reportError(entry.line, subject, frameError);
    if (!route?.validateOutput || output === undefined) return undefined;

    const outputType = route.operation.output!;
    const validation = route.validateOutput(normalizeOutput(outputType, output), entry.mayHaveMasks);
    if (!validation) return undefined;
    return this.#reportValidation(entry, validation, {
      subject,
      frameType: getResponseValueType(program, [route.operation]),
      rootPointer: `/${program.binding.layout.output}`,
      getDigest: () => getOutputDigest(program, outputType),
    });
  }

  /** Reports an error, or a masked value with constraints unless `record` found the unmasked value valid. */
  #reportValidation(entry: TraceEntry, validation: MaskedValidation, part: ValidatedPart): string | undefined {
    const { line } = entry;
    const { error, uncheckedPath, isPlainMask = false } = validation;
    const { subject } = part;
    const unmaskedResult = error ? undefined : entry.checks?.[part.getDigest()];
    if (unmaskedResult === true) return undefined;

    const pointer = part.rootPointer + (error?.path ?? uncheckedPath);
    const path = maskPointer(this.program, part.frameType, entry.message, pointer);
    if (error) {
      this.#reportError(line, subject, { path, message: error.message });
      return pointer;
    }
    if (unmaskedResult === false) {
      const fix = "Record again with --no-mask to see the cause.";
      this.report(line, `${subject} is not valid: ${path} or another masked value violates its schema. ${fix}`);
    } else if (!isPlainMask || !this.#hasReportedPlainMask) {
      this.#hasReportedPlainMask ||= isPlainMask;
      const fix = "Record again with this definition (-f), so that record validates the value before it masks it.";
      const message = `${subject} cannot be checked: ${path} is masked, and its schema constrains it. ${fix}`;
      this.report(line, message, { severity: isPlainMask ? "warning" : "error" });
    }
    return undefined;
  }

  #reportError(line: number, subject: string, { path, message }: ValidationError): string {
    this.report(line, `${subject} is not valid: ${path || "it"} ${message}.`);
    return path;
  }
}
