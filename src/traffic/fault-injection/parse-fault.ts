import { Failure } from "../../diagnostics/failure.js";
import { formatList } from "../../diagnostics/format-text.js";

/** A fault to inject into a connection. */
export type Fault =
  | { kind: "kill"; at: number | string }
  | { kind: "stall-handshake" | "never-close" | "unknown" }
  | { kind: "keepalives"; methods?: readonly string[]; everyMs?: number }
  | { kind: "delay"; method: string; ms: number };

/** The syntax of each kind of fault. */
export const faultKinds = [
  "kill:<count|method>",
  "stall-handshake",
  "never-close",
  "keepalives[:<method,...>][:<ms>]",
  "delay:<method>:<ms>",
  "unknown",
];

/** A timer with a longer delay fires immediately. */
const maxTimeoutMs = 2 ** 31 - 1;

/** Parses the value of `--fault`. Throws a `Failure` that gives the syntax if `text` is invalid. */
export function parseFault(text: string): Fault {
  const [kind = "", ...parts] = text.split(":");
  const fault = createFault(kind, parts);
  if (fault) return fault;
  const syntax = faultKinds.find((kindSyntax) => kindSyntax.split(/[:[]/)[0] === kind);
  const hint = parts.length > 0 && syntax?.includes("<") ? `, with numbers from 1 to ${maxTimeoutMs}` : "";
  if (syntax !== undefined) throw new Failure(`"${text}" is not a fault. Write it as ${syntax}${hint}.`);
  throw new Failure(`"${text}" is not a fault. The kinds are ${formatList(faultKinds, "and")}.`);
}

function createFault(kind: string, parts: string[]): Fault | undefined {
  // An operation's name may contain colons, so only the last part can be the number.
  const number = /^-?[\d.]+$/.test(parts.at(-1) ?? "") ? Number(parts.at(-1)) : undefined;
  const name = (number === undefined ? parts : parts.slice(0, -1)).join(":");
  if (number !== undefined && !(Number.isInteger(number) && number >= 1 && number <= maxTimeoutMs)) return undefined;
  if (parts.at(-1) === "") return undefined;
  switch (kind) {
    case "kill":
      return parts.length === 0 ? undefined : { kind, at: name === "" ? number! : parts.join(":") };
    case "delay":
      return name === "" || number === undefined ? undefined : { kind, method: name, ms: number };
    case "keepalives":
      return { kind, methods: name.split(",").filter(Boolean), ...(number !== undefined && { everyMs: number }) };
    case "stall-handshake":
    case "never-close":
    case "unknown":
      return parts.length === 0 ? { kind } : undefined;
    default:
      return undefined;
  }
}
