import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { FSWatcher } from "chokidar";
import { onExit } from "signal-exit";
import type { Report } from "../diagnostics/report.js";
import { applyPlan } from "./generate.js";
import { planOutput } from "./plan.js";
import { type RunOptions, withCache } from "./run-options.js";
import { watchFiles } from "./watch-files.js";

/** Long enough for an editor to finish a save that takes several steps. */
const debounceMs = 10;

/** Generates now and after each save of the definition or the manual functions. An error is yielded, not thrown. */
export async function* watchDefinition(options: RunOptions): AsyncGenerator<Report | Error> {
  const files = new Set([resolve(options.file)]);
  let changed = Promise.withResolvers<void>();
  const watchers: FSWatcher[] = [];
  const closeWatchers = () => Promise.all(watchers.splice(0).map((watcher) => watcher.close()));
  // Chokidar shares its handles between watchers, so the old ones are closed first.
  // The next run sees any change in between.
  async function restartWatcher(): Promise<void> {
    await closeWatchers();
    watchers.push(await watchFiles(files, () => changed.resolve()));
  }

  // An atomic write listens for signals only while it runs, and Node drops a pending signal with its last listener.
  const removeExitListener = onExit(() => {});
  try {
    for (;;) {
      changed = Promise.withResolvers();
      await restartWatcher();
      yield await withCache(options, async (definitionFile, cache) => {
        const plan = await planOutput(definitionFile, cache);
        const report = await applyPlan(plan);
        if (plan.inputFiles.some((file) => !files.has(file))) {
          for (const file of plan.inputFiles) files.add(file);
          // The first watcher stays open meanwhile, since no run follows that would see a missed change.
          watchers.push(await watchFiles(plan.inputFiles, () => changed.resolve()));
        }
        return report;
      }).catch((error: Error) => error);
      await changed.promise;
      await setTimeout(debounceMs);
    }
  } finally {
    removeExitListener();
    await closeWatchers();
  }
}
