import type { FrameCodec } from "../../ir/wire-binding.js";
import type { Transport } from "../../runtime/transport.js";
import type { Fault } from "./parse-fault.js";
import { injectDelay } from "./delay.js";
import { injectNeverClose, injectStalledHandshake } from "./hang.js";
import { injectKeepalives } from "./keepalives.js";
import { injectKill } from "./kill.js";
import { injectUnknown } from "./unknown.js";

/** Wraps `transport`, whose frames `binding` reads and writes, with `fault`. The `kill` fault calls `killServer`. */
export function injectFault(
  transport: Transport,
  fault: Fault,
  binding: FrameCodec,
  killServer: () => unknown,
): Transport {
  switch (fault.kind) {
    case "kill":
      return injectKill(transport, fault.at, binding, killServer);
    case "stall-handshake":
      return injectStalledHandshake(transport);
    case "never-close":
      return injectNeverClose(transport);
    case "keepalives":
      return injectKeepalives(transport, fault, binding);
    case "delay":
      return injectDelay(transport, fault, binding);
    case "unknown":
      return injectUnknown(transport, binding);
  }
}
