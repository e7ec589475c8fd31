import { getOperationsSentBy, type Operation } from "../../../ir/program.js";
import { type DecodedFrame, isRequestId, type RequestId } from "../../../ir/wire-binding.js";
import type { Json } from "../../../json-schema/json.js";
import { BoundedMap } from "../../bounded-map.js";
import { hasMask } from "../../masking/masks.js";
import { isNamedIn } from "../../message-index.js";
import { getPeer, type TraceEntry, type TracePosition } from "../../trace.js";
import { CascadeSuppressor } from "../cascade-suppressor.js";
import { quoteValue } from "../keys.js";
import { unmaskFix } from "../mask-reporter.js";
import type { Route } from "../routes.js";
import { createPathReader, type MessageStep, readMasked } from "../selectors.js";
import { BuiltInCheck } from "./built-in-check.js";

interface PendingRequest extends TracePosition {
  id: RequestId;
  name: string;
  /** Undefined if the operation is not declared, or if two operations share the id. */
  route: Route | undefined;
  /** Stored only if a response selector reads it. */
  input: Json | undefined;
  isValid: boolean;
  /** The number of later requests that used `id` while this one was pending. */
  duplicateCount: number;
}

/** The requests that one side has sent. */
class PendingRequests {
  /** The requests that need a response. */
  readonly required = new Map<RequestId, PendingRequest>();
  /** The requests that may get a response: those that are cancelled, duplicated or already reported. */
  readonly optional = new BoundedMap<RequestId, PendingRequest>();
  /** The ids of the responses that preceded their request. */
  readonly earlyResponseIds = new BoundedMap<RequestId, true>();
  readonly unreadableRequests = new CascadeSuppressor();
  readonly unreadableResponses = new CascadeSuppressor();
  /** Error responses with a null or absent id. Each responds to a request that the peer could not read. */
  readonly unpairedErrors = new CascadeSuppressor();
}

/** Converts a string id to a number and a numeric id to a string, as a faulty peer might. */
function convertIdType(id: RequestId): RequestId {
  if (typeof id !== "string") return String(id);
  return /^-?\d{16,100}$/.test(id) && !Number.isSafeInteger(Number(id)) ? BigInt(id) : Number(id);
}

/** Checks that each request has one response, and that each response has a request. */
export class PairingCheck extends BuiltInCheck {
  readonly code = "pairing";
  readonly #reportedIdPaths = new Set<string>();
  readonly #requestsBySender = { client: new PendingRequests(), server: new PendingRequests() };

  /** Records a call that has an id, or that is declared as a request. */
  addRequest({ line, t, from }: TraceEntry, frame: DecodedFrame, route: Route | undefined, isValid: boolean): void {
    const requests = this.#requestsBySender[from];
    const { id } = frame;
    if (!isRequestId(id)) return requests.unreadableRequests.add([], line);
    this.exerciseCount++;
    const name = route?.operation.name ?? (typeof frame.name === "string" ? frame.name : "request");
    const earlier = requests.required.get(id);
    if (earlier) {
      earlier.duplicateCount++;
      if (earlier.name !== name) earlier.route = undefined;
      const message = `The ${from} uses id ${quoteValue(id)} again while the ${earlier.name} at line ${earlier.line} is pending.`;
      return this.report(line, message, { lines: [earlier.line, line], key: [id] });
    }
    const input = route?.responseSteps.length ? frame.input : undefined;
    const request = { id, name, line, t, route, input, isValid, duplicateCount: 0 };
    const isNotification = route !== undefined && !route.validateOutput;
    requests.optional.remove(id);
    if (requests.earlyResponseIds.remove(id) || isNotification) requests.optional.set(id, request);
    else requests.required.set(id, request);
  }

  /** Removes and returns the request that the response `entry` belongs to. */
  resolveRequest(entry: TraceEntry, id: Json | undefined): PendingRequest | undefined {
    if (!isRequestId(id)) return undefined;
    const requests = this.#requestsBySender[getPeer(entry.from)];
    const required = requests.required.get(id);
    if (required) this.#endRequest(requests, required, entry);
    const request = required ?? requests.optional.remove(id);
    if (request?.duplicateCount) {
      requests.optional.set(id, { ...request, route: undefined, duplicateCount: request.duplicateCount - 1 });
    }
    return request;
  }

  /** Checks a response for which `resolveRequest` found no request. */
  checkUnpairedResponse({ line, from }: TraceEntry, id: Json | undefined, isValid: boolean): void {
    const requests = this.#requestsBySender[getPeer(from)];
    if (!isRequestId(id)) return (isValid ? requests.unpairedErrors : requests.unreadableResponses).add([], line);
    if (!isValid || requests.unreadableRequests.consumeMatch([])) return;
    this.exerciseCount++;
    requests.earlyResponseIds.set(id, true);
    const message = `The ${from} responds to id ${quoteValue(id)}, but no request with that id is pending.`;
    const similar = requests.required.get(convertIdType(id));
    if (!similar) return this.report(line, message, { key: [id] });
    requests.unreadableResponses.add([similar.id as Json], line);
    const hint = `The ${similar.name} at line ${similar.line} has id ${quoteValue(similar.id)}, which has another type.`;
    this.report(line, `${message} ${hint}`, { lines: [similar.line, line], key: [id] });
  }

  /** Creates the steps with which `operation` cancels the requests that name it in `withdrawnBy` or `cancelledBy`. */
  createCancellationSteps(operation: Operation): MessageStep[] {
    const { sender } = operation;
    const steps: MessageStep[] = [];
    for (const request of getOperationsSentBy(this.program, sender)) {
      const { withdrawnBy } = request;
      // With an `errorCode`, the request still needs its one response.
      if (!withdrawnBy || withdrawnBy.errorCode !== undefined) continue;
      if (isNamedIn(operation, [withdrawnBy.message]))
        steps.push(this.#createCancellationStep(request, withdrawnBy.id));
    }
    for (const request of getOperationsSentBy(this.program, getPeer(sender))) {
      const { cancelledBy } = request;
      if (!cancelledBy) continue;
      if (isNamedIn(operation, [cancelledBy.message]))
        steps.push(this.#createCancellationStep(request, cancelledBy.id));
    }
    return steps;
  }

  /** Reports the requests that have no response. */
  finish(): void {
    for (const [sender, requests] of Object.entries(this.#requestsBySender)) {
      for (const request of requests.required.values()) {
        const { id, name, line, isValid } = request;
        const key = [id as Json];
        this.#reportSpan(request);
        if (requests.unreadableResponses.consumeMatch(key, line)) continue;
        if (!isValid && requests.unpairedErrors.consumeMatch([], line)) continue;
        this.report(line, `The ${sender}'s ${name} with id ${quoteValue(id)} has no response.`, { key });
      }
    }
  }

  /** Creates a step that makes the response optional for the pending call of `operation` whose id is at `idPath`. */
  #createCancellationStep(operation: Operation, idPath: string): MessageStep {
    const requests = this.#requestsBySender[operation.sender];
    const path = idPath.split(".");
    const readId = createPathReader(path);
    return (view, entry) => {
      const request = requests.required.get(readId(view) as RequestId);
      if (!request && hasMask(readMasked(view, path)) && !this.#reportedIdPaths.has(idPath)) {
        this.#reportedIdPaths.add(idPath);
        this.report(entry.line, `This cancellation cannot be checked: ${idPath} is masked. ${unmaskFix}`);
      }
      if (request?.name !== operation.name) return;
      this.#endRequest(requests, request, entry);
      requests.optional.set(request.id, request);
    };
  }

  #endRequest(requests: PendingRequests, request: PendingRequest, { line, t }: TraceEntry): void {
    requests.required.delete(request.id);
    this.#reportSpan(request, { line, t });
  }

  #reportSpan({ name, id, line, t }: PendingRequest, end?: TracePosition): void {
    this.observer.onSpan?.({ name, kind: "request", key: [id as Json], start: { line, t }, ...(end && { end }) });
  }
}
