/**
 * The commands that every test server runs, whichever protocol carries them. They let a test observe cancellation with
 * no timer. Each gets the request's `signal`, and `sendRequest(signal)`, which asks the client for a text.
 */
export function createCommands() {
  const started = Promise.withResolvers();
  const aborted = Promise.withResolvers();
  const requestController = new AbortController();
  return {
    echo: () => "echo 世界",
    wait({ signal }) {
      started.resolve("started");
      signal.addEventListener("abort", () => aborted.resolve("aborted"));
      return aborted.promise.then(() => signal.throwIfAborted());
    },
    waitForStart: () => started.promise,
    waitForAbort: () => aborted.promise,
    request: ({ sendRequest }) =>
      sendRequest(requestController.signal).catch((error) => `rejected: ${error.code ?? error.name}`),
    cancelRequest() {
      requestController.abort();
      return "cancelled";
    },
  };
}
