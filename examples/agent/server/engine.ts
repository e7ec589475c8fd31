import { randomUUID } from "node:crypto";
import type { CoreOutcome, EventMsg, TurnItem } from "../../../generated/typescript/index.js";
import { Guardian } from "./guardian.js";
import type { Model } from "./model.js";

/** Runs a shell command that the user has approved. */
export type RunCommand = (command: string, signal: AbortSignal) => Promise<{ output: string; exitCode: number }>;

type EventOfType<Type> = Extract<EventMsg, { type: Type }>;
type Command = Extract<TurnItem, { type: "command_execution" }>;

/** The dependencies of a turn. The engine emits events, and does not depend on the wire format. */
export interface TurnContext {
  model: Model;
  runCommand: RunCommand;
  emit(msg: EventMsg): Promise<unknown>;
  isApproved(request: EventOfType<"exec_approval_request">): Promise<boolean>;
  signal: AbortSignal;
}

/** Runs one turn. Even after an error, each started item is completed, and then the turn is. */
export async function runTurn(input: string, context: TurnContext): Promise<void> {
  const { emit, signal } = context;
  const startedAt = performance.now();
  const item = { type: "user_message", id: randomUUID(), text: input } as const;
  await emit({ type: "turn_started" });
  await emit({ type: "item_started", item });
  await emit({ type: "item_completed", item });
  const outcome = await runModel(input, context).then(
    (status) => ({ status }),
    (error) =>
      signal.aborted ? { status: "interrupted" as const } : { status: "failed" as const, error: String(error) },
  );
  await emit({ type: "turn_complete", ...outcome, duration_ms: Math.round(performance.now() - startedAt) });
}

async function runModel(input: string, context: TurnContext): Promise<"completed" | "interrupted"> {
  const { model, emit, signal } = context;
  const guardian = new Guardian();
  const message = createMessageWriter(context);
  try {
    for await (const output of model(input, signal)) {
      signal.throwIfAborted();
      if (output.type === "text") await message.write(output.delta);
      else if (output.type === "end") await message.end(output.outcome);
      else {
        await message.end("commentary");
        await executeCommand(output.command, guardian, context);
      }
      if (guardian.warning) {
        await emit({ type: "guardian_warning", message: guardian.warning });
        return "interrupted";
      }
    }
    signal.throwIfAborted();
    return "completed";
  } finally {
    await message.end(signal.aborted ? "interrupted" : "truncated");
  }
}

/** Creates a writer that starts a message at its first delta. `end` does nothing if no message is open. */
function createMessageWriter({ emit }: TurnContext) {
  let open: { type: "agent_message"; id: string; text: string } | undefined;
  return {
    async write(delta: string) {
      if (!open) {
        open = { type: "agent_message", id: randomUUID(), text: "" };
        await emit({ type: "item_started", item: open });
      }
      open = { ...open, text: open.text + delta };
      await emit({ type: "agent_message_delta", item_id: open.id, delta });
    },
    async end(outcome: CoreOutcome) {
      const item = open;
      open = undefined;
      if (item) await emit({ type: "item_completed", item: { ...item, outcome } });
    },
  };
}

async function executeCommand(command: string, guardian: Guardian, context: TurnContext): Promise<void> {
  const { emit, isApproved, runCommand, signal } = context;
  const id = randomUUID();
  const item: Command = { type: "command_execution", id, command, status: "in_progress", output: "", exit_code: null };
  await emit({ type: "item_started", item });
  const denial = guardian.review(command);
  let result: Partial<Command> = { status: "declined", output: denial ? `Denied because ${denial}.` : "" };
  try {
    if (denial || !(await isApproved({ type: "exec_approval_request", item_id: id, command }))) return;
    // An interrupt can arrive directly after the approval. Do not await between this line and the command.
    signal.throwIfAborted();
    result = { status: "failed" };
    const { output, exitCode } = await runCommand(command, signal);
    result = { status: exitCode === 0 ? "completed" : "failed", output, exit_code: exitCode };
    await emit({ type: "exec_output_delta", item_id: id, stream: "stdout", chunk: output });
  } finally {
    await emit({ type: "item_completed", item: { ...item, ...result } });
  }
}
