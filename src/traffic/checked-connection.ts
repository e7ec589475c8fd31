import { escapeControlCharacters } from "../diagnostics/terminal.js";
import type { Program, Side } from "../ir/program.js";
import type { FrameCodec } from "../ir/wire-binding.js";
import { isRecord, type Json } from "../json-schema/json.js";
import { parseJson } from "../runtime/json-text.js";
import type { Transport } from "../runtime/transport.js";
import { getPeer, type ReportViolation, type Violation } from "./trace.js";
import { ConnectionVerifier } from "./verifier/connection-verifier.js";
import { quoteValue } from "./verifier/keys.js";

/** The options of one connection that is checked. */
export interface ConnectionOptions {
  /** The side of the connection that uses the transport. The default is `"client"`. */
  side?: Side;
  /** The connection is interrupted on purpose, so nothing that is still open at its end is a violation. */
  cut?: boolean;
}

const maxListedLines = 10;

/** Wraps a transport, and verifies each message that passes through it without changing the message. */
export class CheckedConnection {
  readonly transport: Transport;
  isCut: boolean;
  readonly #binding: FrameCodec;
  readonly #verifier: ConnectionVerifier;
  readonly #reportViolation: ReportViolation;
  /** The sender, name and id of each message. Contents are not stored, since they may be secret. */
  readonly #messageLabels: string[] = [];
  #isFinished = false;

  constructor(transport: Transport, program: Program, options: ConnectionOptions, reportViolation: ReportViolation) {
    const { side = "client", cut = false } = options;
    this.isCut = cut;
    this.#binding = program.binding;
    this.#reportViolation = (violation) => {
      if (!(this.#isFinished && this.isCut)) reportViolation(violation);
    };
    this.#verifier = new ConnectionVerifier(program, { onViolation: this.#reportViolation });
    this.transport = {
      listen: (receiver) =>
        transport.listen({
          message: (text) => {
            this.#checkText(getPeer(side), text);
            receiver.message(text);
          },
          ...(receiver.inputEnded && { inputEnded: () => receiver.inputEnded!() }),
          closed: (error) => {
            this.finish();
            receiver.closed(error);
          },
        }),
      send: (text) => {
        this.#checkText(side, text);
        return transport.send(text);
      },
      close: (closeOptions) => transport.close(closeOptions),
    };
  }

  /** Reports what is still open, and stops checking. */
  finish(): void {
    if (this.#isFinished) return;
    this.#isFinished = true;
    this.#verifier.finish();
  }

  /** Formats a violation as `verify` does. There is no trace file, so the messages involved are listed below it. */
  formatViolation({ line, lines, severity, message, code }: Violation, connectionName: string): string {
    const heading = `${connectionName}:${line} ${severity} ${message} [${code}]`;
    const rows = lines.slice(0, maxListedLines).map((number) => `  ${number} | ${this.#messageLabels[number - 1]}`);
    return escapeControlCharacters([heading, ...rows].join("\n"));
  }

  #checkText(from: Side, text: string): void {
    if (this.#isFinished) return;
    const values = parseBatch(text);
    const labels = values.map((value) => this.#formatLabel(value));
    const line = this.#messageLabels.push(`${from}: ${labels.join(", ")}`);
    for (const value of values) {
      if (isRecord(value)) {
        this.#verifier.checkEntry({ line, t: performance.now(), from, message: value, mayHaveMasks: false });
      } else {
        const message = `The ${from} sent something that is not a JSON object.`;
        this.#reportViolation({ code: "schema", severity: "error", message, line, lines: [line] });
      }
    }
  }

  #formatLabel(value: Json): string {
    if (!isRecord(value)) return "not a message";
    const { name, id } = this.#binding.decodeFrame(value);
    const label = typeof name === "string" ? name : "response";
    return id === undefined ? label : `${label} (id ${quoteValue(id)})`;
  }
}

/** Returns the members of a batch, or else one value. Text that is not JSON is returned as a string. */
function parseBatch(text: string): Json[] {
  try {
    const value = parseJson(text) as Json;
    return Array.isArray(value) && value.length > 0 ? value : [value];
  } catch {
    return [text];
  }
}
