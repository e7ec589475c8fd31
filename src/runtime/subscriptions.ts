import { toRouteId } from "./routes.js";

/** The topics that each peer subscribes to. A number and its text are different ids, as they are in JSON. */
export class Subscriptions<Peer> {
  readonly #peers = new Map<string, Set<Peer>>();
  readonly #topics = new Map<Peer, Set<string>>();

  /** The number of open connections. */
  get peerCount(): number {
    return this.#topics.size;
  }

  /** Iterates over the open connections without copying them. */
  getPeers(): IterableIterator<Peer> {
    return this.#topics.keys();
  }

  addPeer(peer: Peer): void {
    this.#topics.set(peer, new Set());
  }

  removePeer(peer: Peer): void {
    for (const topic of this.#topics.get(peer) ?? []) this.remove(peer, topic);
    this.#topics.delete(peer);
  }

  /** Does nothing for a peer that has been removed. */
  add(peer: Peer, topic: string): void {
    if (!this.#topics.get(peer)?.add(topic)) return;
    this.#peers.set(topic, (this.#peers.get(topic) ?? new Set<Peer>()).add(peer));
  }

  remove(peer: Peer, topic: string): void {
    this.#topics.get(peer)?.delete(topic);
    const peers = this.#peers.get(topic);
    if (peers?.delete(peer) && peers.size === 0) this.#peers.delete(topic);
  }

  has(peer: Peer, topic: string): boolean {
    const topics = this.#topics.get(peer);
    return topics !== undefined && (topic === globalTopic || topics.has(topic));
  }

  getSubscribers(topic: string): Peer[] {
    return [...(topic === globalTopic ? this.#topics.keys() : (this.#peers.get(topic) ?? []))];
  }
}

/** The topic that every peer subscribes to. */
export const globalTopic = "everyone";

/** Returns the topic for `id` in `scope`. */
export const getTopic = (scope: string, id: string | number | bigint): string =>
  `${JSON.stringify(typeof id === "bigint" ? toRouteId(id) : id)} ${scope}`;

/** Returns the topic of a route, or `undefined` if the route is invalid. */
export function getRouteTopic({ kind, id }: { kind: string; id?: string | number }): string | undefined {
  if (id !== undefined) return getTopic(kind, id);
  return kind === "global" ? globalTopic : undefined;
}
