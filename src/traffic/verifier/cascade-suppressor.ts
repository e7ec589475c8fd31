import { isSameJson, type Json } from "../../json-schema/json.js";

/** A key in which the parts that could not be read are `undefined`. */
export type PartialKey = readonly (Json | undefined)[];

const maxMessageCount = 1000;

/**
 * Records messages that could not be read. Each already has a violation, and suppresses one later violation that its
 * absence would cause.
 */
export class CascadeSuppressor {
  readonly #messages: { parts: PartialKey; line: number }[] = [];

  /** Records the unreadable message at `line`, with the readable parts of its key. */
  readonly add = (parts: PartialKey, line: number): void => {
    this.#messages.push({ parts, line });
    if (this.#messages.length > maxMessageCount) this.#messages.shift();
  };

  /** Removes one message after `afterLine` that may have had `key`. Returns whether there was one. */
  consumeMatch(key: readonly Json[], afterLine = 0): boolean {
    const isPartMatch = (part: Json | undefined, index: number) => part === undefined || isSameJson(part, key[index]);
    const matchIndex = this.#messages.findIndex(({ parts, line }) => line > afterLine && parts.every(isPartMatch));
    if (matchIndex === -1) return false;
    this.#messages.splice(matchIndex, 1);
    return true;
  }
}
