import type { Program } from "../../../ir/program.js";
import type { Selector, Selectors, Witness } from "../../../ir/promises.js";
import { isSameJson } from "../../../json-schema/json.js";
import { hasMask, plainMask } from "../../masking/masks.js";
import { CascadeSuppressor } from "../cascade-suppressor.js";
import { getReconcileDigest } from "../digests.js";
import type { PromiseReporter } from "../promise-reporter.js";
import type { MatchCallback } from "../selectors.js";
import type { Monitor } from "./monitor.js";
import { TextAccumulator } from "./text-accumulator.js";

type ReconcileWitness = Extract<Witness, { kind: "reconcile" }>;

/** The deltas of one key. */
interface DeltaStream {
  text: TextAccumulator;
  firstLine: number;
  lastLine: number;
  /** False if the text of a delta could not be read. */
  isComplete: boolean;
  hasMask?: boolean;
  hasPlainMask?: boolean;
}

const maskedTextFix =
  "Record again with this definition (-f), so that record compares the texts before it masks them, or set secret: false on the fields.";

/** Creates a monitor that checks that a key's concatenated deltas equal its final text, if it has any deltas. */
export function createReconcileMonitor(
  witness: ReconcileWitness,
  reporter: PromiseReporter,
  program: Program,
): Monitor {
  const streams = new Map<string, DeltaStream>();
  const digest = getReconcileDigest(witness);
  const unreadableDeltas = new CascadeSuppressor();

  const onDelta: MatchCallback = ({ id }, { line }, text) => {
    let stream = streams.get(id);
    if (!stream) {
      stream = { text: new TextAccumulator(), firstLine: line, lastLine: line, isComplete: true };
      streams.set(id, stream);
    }
    stream.lastLine = line;
    if (text === undefined) stream.isComplete = false;
    else stream.text.append(text);
    if (!hasMask(text)) return;
    stream.hasMask = true;
    stream.hasPlainMask ||= text.includes(plainMask);
  };

  const onFinal: MatchCallback = ({ id, parts }, { line, checks }, text) => {
    const stream = streams.get(id);
    if (!stream) return;
    streams.delete(id);
    if (!stream.isComplete || text === undefined) return;
    reporter.exerciseCount++;
    const difference = stream.text.describeDifference(text);
    // Equal masks with a digest stand for equal text. Plain masks are all equal.
    const hasPlainMask = stream.hasPlainMask || text.includes(plainMask);
    if (difference === undefined && !hasPlainMask) return;
    const isMasked = stream.hasMask || hasMask(text);
    const isEqualUnmasked = isMasked ? checks?.[digest] : false;
    if (isEqualUnmasked === true || unreadableDeltas.consumeMatch(parts)) return;

    const { firstLine, lastLine } = stream;
    const lineRange = firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine} to ${lastLine}`;
    if (isEqualUnmasked === undefined) {
      const cause = `the deltas (${lineRange}) or the final text are masked. ${maskedTextFix}`;
      return reporter.reportUnchecked(cause, line, firstLine, lastLine);
    }
    const detail = reporter.isSecret || isMasked ? "" : `: ${difference}`;
    const predicate = `has deltas (${lineRange}) that differ from its final text${detail}`;
    reporter.reportViolation(parts, predicate, line, firstLine, lastLine);
  };

  return {
    handlers: [
      { selectors: witness.delta, onMatch: onDelta, onUnreadable: unreadableDeltas.add },
      { selectors: witness.final, onMatch: onFinal },
      { selectors: getAbortSelectors(witness, program), onMatch: ({ id }) => void streams.delete(id) },
    ],
  };
}

const hasCommonMessage = (a: Selector, b: Selector): boolean =>
  a.isResponse === b.isResponse && a.methods.some((name) => b.methods.includes(name));

/**
 * Returns selectors for the messages after which no final follows, such as the completion of a failed command. These
 * close a lifecycle that contains the deltas, and that the final closes under a `where` condition and the same key.
 */
function getAbortSelectors({ delta, final }: ReconcileWitness, program: Program): Selectors {
  const abortSelectors: Selector[] = [];
  for (const { witness } of program.promises.values()) {
    if (witness.kind !== "lifecycle") continue;
    const isInLifecycle = (selector: Selector) => witness.during.some((during) => hasCommonMessage(selector, during));
    if (!delta.every(isInLifecycle)) continue;
    for (const close of witness.close) {
      for (const selector of final) {
        const isConditionalClose = selector.where.length > 0 && hasCommonMessage(selector, close);
        const hasCloseKey = selector.key.some((path) => isSameJson(path, close.key.at(-1)));
        if (isConditionalClose && hasCloseKey) abortSelectors.push({ ...close, key: selector.key });
      }
    }
  }
  return abortSelectors;
}
