/** `setTimeout` fires immediately for a longer delay. */
const maxDelayMs = 2 ** 31 - 1;

/** Runs `action` after a delay of any length, and returns the function that cancels it. */
export function startTimer(delayMs: number, action: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const schedule = (ms: number) => {
    timer = ms > maxDelayMs ? setTimeout(schedule, maxDelayMs, ms - maxDelayMs) : setTimeout(action, ms);
  };
  schedule(delayMs);
  return () => clearTimeout(timer);
}
