import type { Transport } from "../../runtime/transport.js";
import { defaultBinding } from "../../wire/default-binding.js";
import { injectFault } from "./inject-fault.js";
import { type Fault, parseFault } from "./parse-fault.js";

export { type Fault, faultKinds, parseFault } from "./parse-fault.js";

/** The options of `withFault`. */
export interface FaultOptions {
  /** Terminates the real server, for the `kill` fault. By default, the wrapped transport is closed. */
  kill?: (() => void) | undefined;
}

/** Wraps a client's `transport` so that the server appears to have `fault`. Its timers keep no process alive. */
export function withFault(transport: Transport, fault: Fault | string, { kill }: FaultOptions = {}): Transport {
  const parsedFault = typeof fault === "string" ? parseFault(fault) : fault;
  return injectFault(transport, parsedFault, defaultBinding, kill ?? (() => transport.close()));
}
