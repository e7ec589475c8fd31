import { getOwn } from "./forms.js";
import type { Id, Notification } from "./json-rpc.js";
import { InvalidMessageError } from "./rpc-errors.js";
import type { Peer } from "./server-peer.js";
import { type Subscriptions, getRouteTopic } from "./subscriptions.js";
import type { Audience } from "./waits.js";

/** The generated data that a server uses to select the recipients of a message. */
export interface RoutingTables {
  /** The methods whose `scope` is `todo` or absent. */
  unscopedMethods: readonly string[];
  /** The JSON Pointer of each scoped method's key. */
  scopeKeys: Readonly<Record<string, string>>;
  routeOf(message: Notification): { kind: string; id?: Id };
}

/** The connections at the time of a call. A message may be sent later, when they have changed. */
export interface CallSite {
  /** The connection whose method was called. Absent for a method of the server. */
  target: Peer | undefined;
  /** Includes each closed connection whose handler is still running, since the call may come from that handler. */
  connectionCount: number;
  /** The oldest open connection. */
  firstConnection: Peer | undefined;
}

/** Selects the recipients of the server's messages. */
export class RecipientResolver {
  /** The peers whose connection has ended while one of their handlers is still running. */
  readonly closedPeersWithHandlers = new Set<Peer>();
  readonly #tables: RoutingTables;
  readonly #unscopedMethods: Set<string>;
  readonly #subscriptions: Subscriptions<Peer>;

  constructor(tables: RoutingTables, subscriptions: Subscriptions<Peer>) {
    this.#tables = tables;
    this.#unscopedMethods = new Set(tables.unscopedMethods);
    this.#subscriptions = subscriptions;
  }

  captureCallSite(target?: Peer): CallSite {
    const [firstConnection] = this.#subscriptions.getPeers();
    const connectionCount = firstConnection ? this.#subscriptions.peerCount + this.closedPeersWithHandlers.size : 0;
    return { target, connectionCount, firstConnection };
  }

  /**
   * Returns who may receive `message`. Throws if its scope key is invalid, or if it has no scope and the recipient is
   * ambiguous. `connectionMethod` names the alternative in that error. With `needsRecipient`, no connection is an error too.
   */
  resolve(message: Notification, site: CallSite, connectionMethod: string, needsRecipient: boolean): Audience<Peer> {
    const { method } = message;
    const topic = getRouteTopic(this.#tables.routeOf(message));
    if (topic === undefined) {
      const path = getOwn(this.#tables.scopeKeys, method) ?? "";
      const error = { path, message: "is the scope key, and must not be empty or absent" };
      throw new InvalidMessageError([error], `The outgoing message "${method}"`);
    }
    if (site.target) return { peer: site.target };
    if (!this.#unscopedMethods.has(method)) return { topic };
    const { connectionCount, firstConnection } = site;
    if (connectionCount === 1 || (connectionCount === 0 && !needsRecipient)) return { peer: firstConnection };
    throw new TypeError(
      `Cannot send "${method}": it has no scope, and ${connectionCount} connections are open or have a running handler. ` +
        `Declare its scope in the definition ("scope: global" sends it to every connection), ` +
        `or send it to one connection with connection.${connectionMethod}.`,
    );
  }

  listPeers({ topic, peer }: Audience<Peer>): Peer[] {
    if (topic !== undefined) return this.#subscriptions.getSubscribers(topic);
    return peer ? [peer] : [];
  }

  includes({ topic, peer }: Audience<Peer>, candidate: Peer): boolean {
    return topic === undefined ? peer === candidate : this.#subscriptions.has(candidate, topic);
  }

  /**
   * Returns what the sender of a message must wait for, if anything. The fastest recipient sets the rate. If all are
   * blocked, the wait is brief while another connection is writable, since the sender may have messages for that one too.
   */
  findBackpressure(recipients: Peer[], site: CallSite): Promise<void> | undefined {
    if (recipients.length === 0 || recipients.some(({ backlog }) => !backlog.drained)) return undefined;
    const isBrief = !site.target && this.#hasWritableConnection();
    return Promise.race(recipients.map(({ backlog }) => (isBrief ? backlog.gracePeriod : backlog.drained)));
  }

  #hasWritableConnection(): boolean {
    for (const { backlog } of this.#subscriptions.getPeers()) if (!backlog.drained) return true;
    return false;
  }
}
