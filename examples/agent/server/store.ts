import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { decodeEventMsg, type Event } from "../../../generated/typescript/index.js";

/** Stores each thread as a JSON Lines file, in the format that the definition's `history` declares. */
export class Store {
  readonly #directory: string;

  constructor(home: string) {
    this.#directory = join(home, "threads");
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
  }

  create(): string {
    const threadId = `${Date.now().toString(36)}-${randomUUID().slice(0, 8)}`;
    writeFileSync(this.#getFilePath(threadId), "", { flag: "wx" });
    return threadId;
  }

  /** Returns the ids from newest to oldest. An id begins with its creation time. */
  listThreadIds(): string[] {
    const names = readdirSync(this.#directory).filter((name) => name.endsWith(".jsonl"));
    return names
      .map((name) => basename(name, ".jsonl"))
      .toSorted()
      .toReversed();
  }

  append(threadId: string, { id, msg }: Event): void {
    appendFileSync(this.#getFilePath(threadId), `${JSON.stringify({ type: "event_msg", id, payload: msg })}\n`);
  }

  /** Skips an incomplete last line, and events that only a newer server knows. */
  read(threadId: string): Event[] {
    const lines = readFileSync(this.#getFilePath(threadId), "utf8").split("\n").slice(0, -1);
    return lines.flatMap((line, index) => {
      const { id, payload } = JSON.parse(line);
      const decoded = decodeEventMsg(payload);
      if (decoded.kind === "invalid")
        throw new Error(`Line ${index + 1} of ${this.#getFilePath(threadId)} is not a valid event.`);
      return decoded.kind === "ok" ? [{ id, msg: decoded.message }] : [];
    });
  }

  /** A crash can leave an incomplete line, which would corrupt the next appended line too. */
  removeIncompleteLine(threadId: string): void {
    const file = this.#getFilePath(threadId);
    truncateSync(file, readFileSync(file).lastIndexOf("\n") + 1);
  }

  #getFilePath(threadId: string): string {
    return join(this.#directory, `${threadId}.jsonl`);
  }
}
