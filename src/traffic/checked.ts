import type { Program } from "../ir/program.js";
import type { Transport } from "../runtime/transport.js";
import { CheckedConnection, type ConnectionOptions } from "./checked-connection.js";
import type { Violation } from "./trace.js";

/** The error that `checked` and `checkTraffic` throw for violations. */
export class TrafficError extends Error {
  override name = "TrafficError";
  readonly violations: readonly Violation[];

  constructor(message: string, violations: readonly Violation[]) {
    super(message);
    this.violations = violations;
  }
}

/**
 * Wraps `transport` so that its messages are verified against `program`. A violation is thrown as an uncaught error,
 * which the code under test cannot catch and which fails the test run.
 */
export function checked(transport: Transport, program: Program, options: ConnectionOptions = {}): Transport {
  const connection: CheckedConnection = new CheckedConnection(transport, program, options, (violation) => {
    if (violation.severity !== "error") return;
    const error = new TrafficError(connection.formatViolation(violation, "connection"), [violation]);
    queueMicrotask(() => {
      throw error;
    });
  });
  return connection.transport;
}

/** Collects the violations on the connections of one test. */
export interface TrafficCheck {
  /** Wraps `transport` so that its messages are verified. */
  wrap(transport: Transport, options?: ConnectionOptions): Transport;
  /** Requires at least one violation of the promise or built-in check `code`. */
  expectViolation(code: string): void;
  /** Sets `cut` on every connection of this test. Call it before the connections end. */
  expectCut(): void;
  /** Ends the checks, throws a `TrafficError` if there are unexpected or missing violations, and resets the state. */
  assert(): void;
}

/** Creates a `TrafficCheck` that verifies messages against `program`. */
export function checkTraffic(program: Program): TrafficCheck {
  const connections: CheckedConnection[] = [];
  const reports: { violation: Violation; text: string }[] = [];
  const expectedCodes = new Set<string>();
  let isCut = false;
  return {
    wrap(transport, options = {}) {
      const name = `connection ${connections.length + 1}`;
      const connection: CheckedConnection = new CheckedConnection(transport, program, options, (violation) =>
        reports.push({ violation, text: connection.formatViolation(violation, name) }),
      );
      connection.isCut ||= isCut;
      connections.push(connection);
      return connection.transport;
    },
    expectViolation: (code) => void expectedCodes.add(code),
    expectCut() {
      isCut = true;
      for (const connection of connections) connection.isCut = true;
    },
    assert() {
      for (const connection of connections.splice(0)) connection.finish();
      const actual = reports.splice(0);
      const actualCodes = new Set(actual.map(({ violation }) => violation.code));
      const missingCodes = [...expectedCodes.difference(actualCodes)];
      const unexpected = actual.filter(
        ({ violation }) => violation.severity === "error" && !expectedCodes.has(violation.code),
      );
      expectedCodes.clear();
      isCut = false;

      const texts = unexpected.map(({ text }) => text);
      for (const code of missingCodes) texts.push(`The test expects a violation of ${code}, and there was none.`);
      const violations = unexpected.map(({ violation }) => violation);
      if (texts.length > 0) throw new TrafficError(texts.join("\n\n"), violations);
    },
  };
}
