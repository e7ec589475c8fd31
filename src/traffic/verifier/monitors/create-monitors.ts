import type { Program } from "../../../ir/program.js";
import type { ProtocolPromise } from "../../../ir/promises.js";
import type { TraceObserver } from "../../trace.js";
import { MaskReporter } from "../mask-reporter.js";
import { PromiseReporter } from "../promise-reporter.js";
import { hasSecretSelector } from "../secret-selectors.js";
import { createEventuallyMonitor } from "./eventually.js";
import { LifecycleMonitor } from "./lifecycle.js";
import { createMetricMonitor } from "./metric.js";
import type { Monitor } from "./monitor.js";
import { createNeverMonitor } from "./never.js";
import { createReconcileMonitor } from "./reconcile.js";

interface PromiseState {
  monitor: Monitor;
  reporter: PromiseReporter;
  maskReporter: MaskReporter;
}

/** Returns the promises that traffic can violate. A promise whose witness is a test is not one of them. */
export const getTrafficPromises = (program: Program): ProtocolPromise[] =>
  [...program.promises.values()].filter(({ witness }) => witness.kind !== "test");

/** Creates a monitor and a reporter for each promise that traffic can violate, and a monitor for each metric. */
export function createMonitors(
  program: Program,
  observer: TraceObserver,
): { monitors: Monitor[]; reporters: PromiseReporter[] } {
  const states = new Map<ProtocolPromise, PromiseState>();
  const getState = (promise: ProtocolPromise): PromiseState => states.getOrInsertComputed(promise, createState);

  function createState(promise: ProtocolPromise): PromiseState {
    const { witness } = promise;
    const outerName = witness.kind === "lifecycle" ? witness.within : undefined;
    const outer = outerName === undefined ? undefined : getState(program.promises.get(outerName)!);
    const outerMonitor = outer?.monitor as LifecycleMonitor | undefined;
    const reporter = new PromiseReporter(promise, observer, hasSecretSelector(program, witness));
    const outerMasks = outer && { reporter: outer.maskReporter, keyLength: outerMonitor!.keyLength };
    const maskReporter = new MaskReporter(reporter, outerMasks);
    const monitor = createPromiseMonitor(program, reporter, outerMonitor);
    for (const handler of monitor.handlers) handler.maskReporter = maskReporter;
    return { monitor, reporter, maskReporter };
  }

  const promiseStates = getTrafficPromises(program).map(getState);
  const monitors = promiseStates.map(({ monitor }) => monitor);
  if (observer.onMeasurement) {
    for (const metric of program.metrics.values()) monitors.push(createMetricMonitor(metric, observer));
  }
  return { monitors, reporters: promiseStates.map(({ reporter }) => reporter) };
}

function createPromiseMonitor(program: Program, reporter: PromiseReporter, outer?: LifecycleMonitor): Monitor {
  const { witness } = reporter.promise;
  switch (witness.kind) {
    case "lifecycle":
      return new LifecycleMonitor(witness, reporter, program.binding, outer);
    case "reconcile":
      return createReconcileMonitor(witness, reporter, program);
    case "never":
      return createNeverMonitor(witness, reporter);
    case "eventually":
      return createEventuallyMonitor(witness, reporter);
    case "test":
      return { handlers: [] };
  }
}
