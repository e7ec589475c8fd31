import { createHash, type Hash } from "node:crypto";
import { findCredentials } from "../../masking/text.js";
import { quoteValue } from "../keys.js";

const maxTailLength = 4096;
const excerptLength = 40;

/** Concatenates deltas in bounded memory: it stores a hash of the start of the text, and only the tail itself. */
export class TextAccumulator {
  #hash: Hash | undefined;
  #hashedLength = 0;
  #tail = "";

  append(delta: string): void {
    this.#tail += delta;
    if (this.#tail.length <= maxTailLength) return;
    this.#hash ??= createHash("sha256");
    // UTF-16 is used because a delta may end in the middle of a surrogate pair.
    this.#hash.update(this.#tail, "utf16le");
    this.#hashedLength += this.#tail.length;
    this.#tail = "";
  }

  /** Describes how the accumulated text differs from `finalText`, if it does. Call it at most once. */
  describeDifference(finalText: string): string | undefined {
    const finalHead = finalText.slice(0, this.#hashedLength);
    const finalTail = finalText.slice(this.#hashedLength);
    const isHeadEqual = this.#hash?.digest().equals(createHash("sha256").update(finalHead, "utf16le").digest()) ?? true;
    if (isHeadEqual && finalTail === this.#tail) return undefined;
    const lengths = `${this.#hashedLength + this.#tail.length} characters against ${finalText.length}`;
    if (!isHeadEqual) return `${lengths}, differing within the first ${this.#hashedLength}`;

    let index = 0;
    while (finalTail[index] === this.#tail[index]) index++;
    const offset = this.#hashedLength + index;
    // An excerpt may begin inside a credential, where nothing would identify it as one.
    const hasCredential = [finalHead + this.#tail, finalText].some((text) => findCredentials(text).length > 0);
    if (hasCredential) return `${lengths}, differing after ${offset}`;
    const quoteExcerpt = (text: string) => quoteValue(text.slice(index, index + excerptLength));
    return `${lengths}; after ${offset} the deltas have ${quoteExcerpt(this.#tail)} and the final has ${quoteExcerpt(finalTail)}`;
  }
}
