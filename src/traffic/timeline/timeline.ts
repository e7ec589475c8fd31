import type { Program } from "../../ir/program.js";
import { formatPage } from "./page.js";
import { Spool } from "./spool.js";
import { TraceCollector } from "./trace-collector.js";

/** Collects traces while they are verified, and renders them as one self-contained HTML page. */
export class Timeline {
  readonly #program: Program;
  readonly #spool = new Spool();
  readonly #collectors: TraceCollector[] = [];

  constructor(program: Program) {
    this.#program = program;
  }

  /** Adds a trace that the page lists as `name`, and returns its collector. */
  addTrace(name: string): TraceCollector {
    const collector = new TraceCollector(name, this.#program, this.#spool);
    this.#collectors.push(collector);
    return collector;
  }

  /** Returns the HTML of the page. Call it once, after the last trace. */
  renderPage(): string {
    const { name, version } = this.#program;
    const budgetFraction = 1 / this.#collectors.length;
    const traces = this.#collectors.map((collector) => collector.createView(budgetFraction));
    this.#spool.close();
    return formatPage({ title: [name, version].filter(Boolean).join(" "), traces });
  }
}
