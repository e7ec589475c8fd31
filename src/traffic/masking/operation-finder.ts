import type { Operation, Program, Side } from "../../ir/program.js";
import type { DecodedFrame } from "../../ir/wire-binding.js";
import { toCanonicalJson } from "../../json-schema/json.js";
import { getOperationIndex, type OperationIndex } from "../message-index.js";
import { getPeer } from "../trace.js";

/** Finds the operations of the frames of one connection, which it must be given in order. */
export class OperationFinder {
  readonly #index: OperationIndex;
  readonly #pending = { client: new Map<string, Set<Operation>>(), server: new Map<string, Set<Operation>>() };

  constructor(program: Program) {
    this.#index = getOperationIndex(program);
  }

  /** Returns the operation of a call, or the requests that a response may belong to. */
  findOperations(from: Side, { id, name }: DecodedFrame): Operation[] {
    const key = toCanonicalJson(id ?? null);
    if (typeof name === "string") {
      const operation = this.#index[from].get(name);
      const pending = id === undefined ? undefined : this.#pending[from].getOrInsert(key, new Set());
      if (operation) pending?.add(operation);
      return operation ? [operation] : [];
    }
    const requester = getPeer(from);
    // A response with no pending request, such as a duplicate, could belong to any request.
    const candidates = this.#pending[requester].get(key) ?? this.#index[requester].values();
    this.#pending[requester].delete(key);
    return [...candidates].filter(({ output }) => output !== undefined);
  }
}
