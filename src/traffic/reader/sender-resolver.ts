import type { Code } from "../../diagnostics/codes.js";
import type { Operation, Program, Side } from "../../ir/program.js";
import type { DecodedFrame } from "../../ir/wire-binding.js";
import type { Json } from "../../json-schema/json.js";
import { getValidator } from "../../validation/validators.js";
import { getOperationIndex, type OperationIndex } from "../message-index.js";
import { getPeer, type ReportViolation } from "../trace.js";
import { quoteValue } from "../verifier/keys.js";
import { normalizeOutput } from "../verifier/normalize-output.js";
import { createViolation } from "./json-lines.js";

interface PendingRequest {
  line: number;
  /** Undefined if the program does not determine the sender of the request. */
  operation: Operation | undefined;
}

const formatFix = 'Write it as {"from": …, "message": …}, as protocol record does.';
const quoteBriefly = (value: Json | undefined): string => quoteValue(value ?? null).slice(0, 100);

/** Determines the sender of each bare frame of one connection. It reports an ambiguous frame instead of guessing. */
export class SenderResolver {
  /** The lines of the requests whose response was ambiguous. They need no `pairing` violation as well. */
  readonly ambiguousRequestLines = new Set<number>();
  readonly #pendingById = new Map<Json | undefined, PendingRequest[]>();
  readonly #index: OperationIndex;
  readonly #report: (code: Code, line: number, message: string) => void;

  constructor(program: Program, reportViolation: ReportViolation) {
    this.#index = getOperationIndex(program);
    this.#report = (code, line, message) => reportViolation(createViolation(code, line, message));
  }

  /** Returns the sender of the next `frame`, or undefined if it cannot be determined. */
  resolveSender(frame: DecodedFrame, line: number): Side | undefined {
    const { role, name, id } = frame;
    if (role === "response") {
      const requester = this.#resolveRequest(frame, line)?.operation?.sender;
      return requester && getPeer(requester);
    }
    const operation = this.#resolveOperation(name, line);
    if (role === "request") {
      const others = this.#pendingById.get(id)?.filter((request) => request.operation?.sender !== operation?.sender);
      this.#pendingById.set(id, [...(others ?? []), { line, operation }]);
    }
    return operation?.sender;
  }

  #resolveOperation(name: Json | undefined, line: number): Operation | undefined {
    const clientOperation = this.#index.client.get(name as string);
    const serverOperation = this.#index.server.get(name as string);
    if (clientOperation && serverOperation) {
      this.#report("trace-direction", line, `Either side may send ${quoteBriefly(name)}. ${formatFix}`);
      return undefined;
    }
    const operation = clientOperation ?? serverOperation;
    if (operation) return operation;
    this.#report("unknown-method", line, `Neither side declares ${quoteBriefly(name)}, so it was not checked.`);
    return undefined;
  }

  #resolveRequest(response: DecodedFrame, line: number): PendingRequest | undefined {
    const { id } = response;
    const pending = this.#pendingById.get(id) ?? [];
    if (pending.length > 1) return this.#resolveByOutput(response, line, pending);
    if (this.#pendingById.delete(id)) return pending[0];
    if (id === null || id === undefined) {
      this.#report("trace-direction", line, `Either side may have sent this response, which has no id. ${formatFix}`);
    } else {
      this.#report("pairing", line, `This response has the id ${quoteBriefly(id)}, which no pending request has.`);
    }
    return undefined;
  }

  /** Selects, among `pending` requests with one id, the only one whose output type accepts the response. */
  #resolveByOutput({ id, output }: DecodedFrame, line: number, pending: PendingRequest[]): PendingRequest | undefined {
    const candidates = pending.filter(({ operation }) => {
      const type = operation?.output;
      return output === undefined || !type || getValidator(type)(normalizeOutput(type, output)).length === 0;
    });
    if (candidates.length === 1) {
      const remaining = pending.filter((request) => request !== candidates[0]);
      this.#pendingById.set(id, remaining);
      return candidates[0];
    }
    const lines = pending.map((request) => request.line);
    const message = `This may respond to line ${lines.join(" or ")}: both have the id ${quoteBriefly(id)}. ${formatFix}`;
    this.#report("trace-direction", line, message);
    for (const requestLine of lines) this.ambiguousRequestLines.add(requestLine);
    this.#pendingById.set(id, [{ line, operation: undefined }]);
    return undefined;
  }
}
