import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Options } from "prettier";
import { Failure } from "../diagnostics/failure.js";
import workerSource from "./prettier-worker.cjs?raw";

interface WorkerMethods {
  format(text: string, options: Options): string;
  resolveStyles(files: readonly string[]): Options[];
}

type WorkerResponse = { id: number; result?: unknown; error?: string };

/** A new worker starts slowly, so one is added only when every worker has this many characters queued. */
const maxQueuedCharacters = 120_000;
const maxWorkers = 4;

const workers = new Set<PrettierWorker>();

/** A thread that runs Prettier. It keeps the process alive only while a call is pending. */
class PrettierWorker {
  readonly #thread = new Worker(workerSource, {
    eval: true,
    execArgv: [],
    workerData: { parentFile: import.meta.url },
  });
  readonly #pendingCalls = new Map<number, (response: WorkerResponse) => void>();
  #nextId = 0;
  queuedCharacters = 0;

  constructor() {
    let exitReason = "the worker thread exited";
    this.#thread.on("message", (response: WorkerResponse) => this.#settle(response));
    this.#thread.on("error", (error: Error) => (exitReason = error.message));
    this.#thread.on("exit", () => {
      workers.delete(this);
      for (const id of this.#pendingCalls.keys()) this.#settle({ id, error: exitReason });
    });
    this.#thread.unref();
    workers.add(this);
  }

  call<Method extends keyof WorkerMethods>(method: Method, ...args: Parameters<WorkerMethods[Method]>) {
    const { promise, resolve, reject } = Promise.withResolvers<ReturnType<WorkerMethods[Method]>>();
    const id = this.#nextId++;
    const size = args[0].length;
    this.#thread.postMessage({ id, method, args });
    this.#thread.ref();
    this.queuedCharacters += size;
    this.#pendingCalls.set(id, ({ result, error }) => {
      this.queuedCharacters -= size;
      if (error === undefined) resolve(result as never);
      else reject(new Error(error));
    });
    return promise;
  }

  #settle(response: WorkerResponse): void {
    this.#pendingCalls.get(response.id)?.(response);
    this.#pendingCalls.delete(response.id);
    if (this.#pendingCalls.size === 0) this.#thread.unref();
  }
}

/** Returns the least busy worker, and starts one if there is none or all are saturated. */
export function startPrettier(): PrettierWorker {
  const [leastBusy] = [...workers].toSorted((a, b) => a.queuedCharacters - b.queuedCharacters);
  const isPoolFull = workers.size >= Math.min(maxWorkers, availableParallelism());
  if (leastBusy && (isPoolFull || leastBusy.queuedCharacters < maxQueuedCharacters)) return leastBusy;
  return new PrettierWorker();
}

/** Returns the user's Prettier options for each of `files`, without `plugins`. */
export async function resolveStyles(files: readonly string[]): Promise<Options[]> {
  try {
    return await startPrettier().call("resolveStyles", files);
  } catch (error) {
    throw new Failure(`Cannot read the Prettier configuration: ${(error as Error).message}`);
  }
}

/** Formats the TypeScript `text` of `file` with the options `style`. */
export async function formatText(file: string, text: string, style: Options): Promise<string> {
  // Generated code embeds no other language, and searching for one takes time.
  const options = { ...style, filepath: file, requirePragma: false, embeddedLanguageFormatting: "off" } as const;
  try {
    return await startPrettier().call("format", text, options);
  } catch (error) {
    throw new Failure(`Prettier cannot format ${file}: ${(error as Error).message}`);
  }
}
