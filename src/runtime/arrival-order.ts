/** Enough microtasks for a result to pass through a deep stack of `async` functions. */
const microtaskCount = 40;

/**
 * One read can contain a response and later messages. Those are deferred until the code that awaits the response has
 * run, so that it can record an id or call `until` before they are handled.
 */
export class ArrivalOrder {
  #queue: { handle(): void; isResponse: boolean }[] | undefined;
  #hasSettledPromise = false;

  /** Records that a promise which the user's code may await has just settled. */
  markSettled(): void {
    this.#hasSettledPromise = true;
  }

  mustDefer(isResponse: boolean): boolean {
    return this.#queue !== undefined || (this.#hasSettledPromise && !isResponse);
  }

  defer(handle: () => void, isResponse = false): void {
    const isFlushing = this.#queue !== undefined;
    (this.#queue ??= []).push({ handle, isResponse });
    if (!isFlushing) void this.#flush();
  }

  async #flush(): Promise<void> {
    while (this.#queue!.length > 0) {
      for (const { handle, isResponse } of this.#queue!.splice(0)) {
        if (this.#hasSettledPromise && !isResponse) {
          for (let count = 0; count < microtaskCount; count++) await Promise.resolve();
          this.#hasSettledPromise = false;
        }
        handle();
      }
    }
    this.#queue = undefined;
  }
}
