import { setTimeout as sleep } from "node:timers/promises";
import type { CoreOutcome } from "../../../generated/typescript/index.js";

/** One chunk of a model's response. */
export type ModelOutput =
  { type: "text"; delta: string } | { type: "end"; outcome: CoreOutcome } | { type: "command"; command: string };

/** Streams a response to `input`, and stops when `signal` aborts. A real model can implement this type. */
export type Model = (input: string, signal: AbortSignal) => AsyncIterable<ModelOutput>;

/** One step of a script. A message without `outcome` stays unfinished, and "hang" waits for an interrupt. */
export type Step = { say: string; outcome?: CoreOutcome } | { run: string } | "hang";

/** Creates a model that follows `script`, and streams each message word by word. */
export const createScriptedModel = (script: Step[] | ((input: string) => Step[]), { wordDelayMs = 0 } = {}): Model =>
  async function* (input, signal) {
    for (const step of Array.isArray(script) ? script : script(input)) {
      if (step === "hang") await sleep(2 ** 31 - 1, undefined, { signal });
      else if ("run" in step) yield { type: "command", command: step.run };
      else {
        for (const delta of step.say.split(/(?<= )/)) {
          if (wordDelayMs > 0) await sleep(wordDelayMs, undefined, { signal });
          yield { type: "text", delta };
        }
        if (step.outcome) yield { type: "end", outcome: step.outcome };
      }
    }
  };

const demos: Record<string, Step[]> = {
  test: [
    { say: "I will run the tests.", outcome: "commentary" },
    { run: "npm test" },
    { say: "That is all.", outcome: "final_answer" },
  ],
  clean: [
    { say: "I will free some disk space.", outcome: "commentary" },
    { run: "rm -rf build" },
    { run: "rm -rf node_modules" },
    { run: "sudo rm -r build" },
  ],
  retry: [
    { say: "The answer is forty", outcome: "discarded" },
    { say: "The answer is 42.", outcome: "final_answer" },
  ],
  long: [{ say: "This goes on and on until the model runs out of", outcome: "truncated" }],
  hang: [{ say: "Let me think" }, "hang"],
};

/** Returns the script of the demo whose name `input` contains. */
export const getDemoScript = (input: string): Step[] =>
  Object.entries(demos).find(([name]) => input.includes(name))?.[1] ?? [
    { say: `Try one of these words: ${Object.keys(demos).join(", ")}.`, outcome: "final_answer" },
  ];
