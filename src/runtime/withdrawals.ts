import type { Decoded } from "./decoding.js";
import { getOwn } from "./forms.js";
import { type Decode, isId, type Notification, type Request, type WireId } from "./json-rpc.js";
import { prepareMessage } from "./outgoing.js";
import { getValueAt, replaceValueAt } from "./paths.js";
import { InvalidMessageError } from "./rpc-errors.js";

/** A message that cancels a request. */
export interface Cancellation {
  message: string;
  /** The path of the request's id in it. */
  id: readonly string[];
  /** If set, the cancelled request still gets a response: its result, or an error with this code. */
  errorCode?: number;
}

/** A cancellation by the sender of the request. */
export interface Withdrawal extends Cancellation {
  /** Set when the message accepts only one type of id. */
  idType?: "number" | "string";
  /** Its params that the request has too. */
  shared: readonly string[];
}

/** The `withdrawnBy` and `cancelledBy` declarations of one side's requests, by the method of the request. */
export interface CancellationTables {
  withdrawnBy: Readonly<Record<string, Withdrawal>>;
  cancelledBy: Readonly<Record<string, Cancellation>>;
}

/** Returns the message that withdraws `request`, or `undefined` if its id and params do not make a valid one. */
export function createWithdrawal(
  request: Request,
  { message, id, shared }: Withdrawal,
  frameMessage: (message: Notification) => Notification,
  decode: Decode<unknown>,
): Notification | undefined {
  const entries = shared.map((name) => [name, getValueAt(request.params, [name])] as const);
  const params = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  const framed = frameMessage(replaceValueAt({ method: message, params }, id, request.id) as Notification);
  try {
    return prepareMessage(framed, decode);
  } catch (error) {
    if (error instanceof InvalidMessageError) return undefined;
    throw error;
  }
}

/** A request id that a message names, and the path that holds it. */
export interface CancellationTarget {
  id: WireId;
  path: readonly string[];
  /** Returns the declaration by which the message cancels a request with this method, if there is one. */
  findCancellation(requestMethod: string): Cancellation | undefined;
}

const noTargets: readonly CancellationTarget[] = [];

/** Finds the requests that a message cancels, in time independent of the number of pending requests. */
export class CancellationIndex {
  readonly #byRequest: Readonly<Record<string, Cancellation>>;
  /** For each cancelling method, its distinct id paths by their text. */
  readonly #idPaths = new Map<string, Map<string, readonly string[]>>();

  constructor(byRequest: Readonly<Record<string, Cancellation>>) {
    this.#byRequest = byRequest;
    for (const { message, id } of Object.values(byRequest)) {
      this.#idPaths.set(message, (this.#idPaths.get(message) ?? new Map()).set(id.join("."), id));
    }
  }

  /** `method` is the current name of the message, which may have arrived under an alias. */
  findTargets(message: Notification, method = message.method): readonly CancellationTarget[] {
    const paths = this.#idPaths.get(method);
    if (!paths) return noTargets;
    return [...paths].flatMap(([pathText, path]) => {
      const id = getValueAt(message, path);
      const findCancellation = (requestMethod: string) => {
        const cancellation = getOwn(this.#byRequest, requestMethod);
        return cancellation?.message === method && cancellation.id.join(".") === pathText ? cancellation : undefined;
      };
      return isId(id) ? [{ id, path, findCancellation }] : [];
    });
  }
}

/** The cancellations that one side reads and writes. */
export interface CancellationIndexes {
  /** Incoming messages that cancel incoming requests. */
  incomingWithdrawnBy: CancellationIndex;
  /** Incoming messages that cancel outgoing requests. */
  incomingCancelledBy: CancellationIndex;
  /** Outgoing messages that cancel incoming requests. */
  outgoingCancelledBy: CancellationIndex;
}

/** Indexes the declarations of this side's requests, `local`, and of the peer's, `remote`. */
export const indexCancellations = (local: CancellationTables, remote: CancellationTables): CancellationIndexes => ({
  incomingWithdrawnBy: new CancellationIndex(remote.withdrawnBy),
  incomingCancelledBy: new CancellationIndex(local.cancelledBy),
  outgoingCancelledBy: new CancellationIndex(remote.cancelledBy),
});

/**
 * Decodes a cancellation whose target id exceeds 2^53. Its handler gets the id as a `bigint` or as a string of digits,
 * whichever the field accepts. `isEffective` says that the message is valid apart from the size of that id.
 */
export function decodeLargeIdCancellation(
  message: Notification,
  { id, path }: CancellationTarget,
  decode: Decode<Notification>,
): { decoded: Decoded<Notification>; isEffective: boolean } {
  const decoded = decode(message);
  if (decoded.kind === "ok" && getValueAt(decoded.message, path) === id) return { decoded, isEffective: true };
  const isEffective = decode(replaceValueAt(message, path, 1)).kind === "ok";
  const withStringId = decode(replaceValueAt(message, path, String(id)));
  return { decoded: isEffective && withStringId.kind === "ok" ? withStringId : decoded, isEffective };
}
