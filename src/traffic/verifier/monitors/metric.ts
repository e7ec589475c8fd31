import type { Metric } from "../../../ir/promises.js";
import type { TraceObserver } from "../../trace.js";
import type { MatchCallback } from "../selectors.js";
import type { Monitor } from "./monitor.js";

/** Creates a monitor that measures the time from the first `from` to the first later `to` with the same key. */
export function createMetricMonitor({ name, from, to }: Metric, observer: TraceObserver): Monitor {
  const startTimes = new Map<string, number>();

  const onFrom: MatchCallback = ({ id }, { t }) => {
    if (t !== undefined && !startTimes.has(id)) startTimes.set(id, t);
  };

  const onTo: MatchCallback = ({ id }, { t }) => {
    const startTime = startTimes.get(id);
    if (startTime === undefined) return;
    startTimes.delete(id);
    if (t !== undefined) observer.onMeasurement?.(name, t - startTime);
  };

  return {
    handlers: [
      { selectors: to, onMatch: onTo },
      { selectors: from, onMatch: onFrom },
    ],
  };
}
