import { createInterface } from "node:readline/promises";
import { formatLine, render, renderThreads } from "./render.js";
import { Session, type SessionOptions } from "./session.js";

const help = "Type test, clean, retry, long or hang. /new starts a thread, /1 opens one. Ctrl-C interrupts or quits.";

/** Runs an interactive session until Ctrl-D, or Ctrl-C outside a turn. */
export async function runTerminal(servers: Pick<SessionOptions, "daemon" | "embedded">): Promise<void> {
  const input = createInterface({ input: process.stdin, output: process.stdout });
  const quit = new AbortController();
  let isPrompting = false;

  /** Resolves to `undefined` if the request is withdrawn or the user quits. */
  async function promptUser(question: string, signal = quit.signal) {
    isPrompting = true;
    const answer = await input.question(question, { signal }).catch(() => undefined);
    isPrompting = false;
    return answer?.trim();
  }

  function drawScreen() {
    console.clear();
    const parts = [help, renderThreads(session.threads), render(session.screen, session.threadId)];
    console.log(parts.filter(Boolean).join("\n\n"));
    if (isPrompting && !quit.signal.aborted) input.prompt(true);
  }

  const session = new Session({
    ...servers,
    onChange: drawScreen,
    approve: async (command, signal) =>
      /^y(es)?$/i.test((await promptUser(`${formatLine("Run", command)}? (y/n) `, signal)) ?? ""),
  });
  input.on("SIGINT", () => session.interrupt() || input.close());
  input.on("close", () => {
    quit.abort();
    session.interrupt();
  });

  await session.start();
  while (!quit.signal.aborted) {
    drawScreen();
    const text = await promptUser("> ");
    if (!text) continue;
    const chosen = /^\/\d$/.test(text) ? session.threads[Number(text[1]) - 1] : undefined;
    if (chosen || text === "/new") await session.open(chosen?.id);
    else await session.send(text);
    await session.list();
  }
  await session.close();
}
