interface Registration {
  callbacks: Set<() => void>;
  listener(): void;
}

const registrations = new WeakMap<AbortSignal, Registration>();

/**
 * Calls `callback` when `signal` aborts, and returns the function that unregisters it. All callbacks of one signal
 * share a listener, because `addEventListener` takes time linear in the number of listeners.
 */
export function addAbortCallback(signal: AbortSignal, callback: () => void): () => void {
  const { callbacks, listener } = registrations.get(signal) ?? registerListener(signal);
  callbacks.add(callback);
  return () => {
    if (!callbacks.delete(callback) || callbacks.size > 0) return;
    registrations.delete(signal);
    signal.removeEventListener("abort", listener);
  };
}

function registerListener(signal: AbortSignal): Registration {
  const callbacks = new Set<() => void>();
  const registration = { callbacks, listener: () => callbacks.forEach((callback) => callback()) };
  registrations.set(signal, registration);
  signal.addEventListener("abort", registration.listener);
  return registration;
}
