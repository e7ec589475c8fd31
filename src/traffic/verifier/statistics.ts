/** The measurements of a metric, in milliseconds. `median` and `p95` are null if `count` is 0. */
export interface Statistics {
  count: number;
  median: number | null;
  p95: number | null;
}

function roundToFourDigits(durationMs: number): number {
  if (Number.isInteger(durationMs) && durationMs < 1e4) return durationMs;
  return Number(Number(durationMs.toFixed(3)).toPrecision(4));
}

/** Counts measurements by their first four significant digits, so that its size is bounded. */
export class Histogram {
  readonly #countsByValue = new Map<number, number>();
  #count = 0;

  add(durationMs: number): void {
    const value = roundToFourDigits(durationMs);
    this.#countsByValue.set(value, (this.#countsByValue.get(value) ?? 0) + 1);
    this.#count++;
  }

  getStatistics(): Statistics {
    const count = this.#count;
    if (count === 0) return { count, median: null, p95: null };
    const buckets = [...this.#countsByValue].toSorted(([a], [b]) => a - b);
    function getValueAtRank(rank: number): number {
      let cumulativeCount = 0;
      for (const [value, bucketCount] of buckets) {
        cumulativeCount += bucketCount;
        if (cumulativeCount >= rank) return value;
      }
      return buckets.at(-1)![0];
    }
    const median = (getValueAtRank(Math.ceil(count / 2)) + getValueAtRank(Math.floor(count / 2) + 1)) / 2;
    return { count, median: Number(median.toFixed(3)), p95: getValueAtRank(Math.ceil((count * 95) / 100)) };
  }
}

/** A regression exceeds both limits: `ratio` tolerates jitter in long spans, and `ms` in short ones. */
export const regressionThreshold = { ratio: 1.5, ms: 50 };

/** With fewer measurements than this, the 95th percentile is the maximum. */
const minPercentileCount = 20;

/** Describes the first statistic of `current` that exceeds `baseline` by the threshold, if any does. */
export function describeRegression(current: Statistics, baseline: Statistics): string | undefined {
  const comparisons = [{ name: "median", currentMs: current.median, baselineMs: baseline.median }];
  if (Math.min(current.count, baseline.count) >= minPercentileCount) {
    comparisons.push({ name: "95th percentile", currentMs: current.p95, baselineMs: baseline.p95 });
  }
  for (const { name, currentMs, baselineMs } of comparisons) {
    if (currentMs === null || baselineMs === null) continue;
    const limitMs = Math.max(baselineMs * regressionThreshold.ratio, baselineMs + regressionThreshold.ms);
    if (currentMs > limitMs) return `its ${name} rose from ${baselineMs} ms to ${currentMs} ms`;
  }
  return undefined;
}
