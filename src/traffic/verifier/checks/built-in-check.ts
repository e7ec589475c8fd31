import type { Program } from "../../../ir/program.js";
import { maskCredentials } from "../../masking/text.js";
import { maskForFinding } from "../../masking/values.js";
import type { TraceObserver, Violation } from "../../trace.js";

type ViolationDetails = Partial<Pick<Violation, "lines" | "key" | "severity">>;

/** A check that applies to every program. */
export abstract class BuiltInCheck {
  /** The code of this check's violations. */
  abstract readonly code: string;
  /** The number of times that the check applied. */
  exerciseCount = 0;

  constructor(
    protected readonly program: Program,
    protected readonly observer: TraceObserver,
  ) {}

  /** Reports an error at `line`, unless `details` has another severity. */
  protected report(line: number, message: string, details: ViolationDetails = {}): void {
    // A path in `message` may contain a key of the traffic.
    const masked = { message: maskCredentials(message), ...(details.key && { key: details.key.map(maskForFinding) }) };
    this.observer.onViolation({ code: this.code, severity: "error", line, lines: [line], ...details, ...masked });
  }
}
