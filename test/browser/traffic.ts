import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runCli, createTempDirectory } from "../support/cli.js";
import { createDocument } from "../support/definition.js";
import { openPage } from "./chromium.js";

export const messages = `
wire: { jsonrpc: false }
clientRequests:
  ask: { params: { turnId?: string, pin?: { type: string, secret: true } }, result: {} }
serverNotifications:
  turn/started: { scope: global, params: { turnId: string } }
  turn/completed: { scope: global, params: { turnId: string, status?: string } }
  item/started: { scope: global, params: { turnId: string, id: string, type?: string, command?: string } }
  item/completed: { scope: global, params: { turnId: string, id: string } }
  note: { scope: global, params: { text: string } }
`;

export const promises = `
promises:
  turns-close:
    says: Every turn ends.
    lifecycle:
      open: { message: turn/started, key: [params.turnId] }
      close: { message: turn/completed, key: [params.turnId] }
  items-close:
    says: Every item completes in its turn.
    lifecycle:
      within: turns-close
      open: { message: item/started, key: [params.turnId, params.id] }
      close: { message: item/completed, key: [params.turnId, params.id] }
`;

export const createNotification = (method: string, params: object) => ({ from: "server", message: { method, params } });
export const createRequest = (id: number, params = {}) => ({ from: "client", message: { id, method: "ask", params } });
export const createResponse = (id: number) => ({ from: "server", message: { id, result: {} } });

/** Formats a trace with one entry every 100 ms. A string is written unchanged. */
export const formatTrace = (entries: (object | string)[]): string =>
  entries
    .map((entry, index) => `${typeof entry === "string" ? entry : JSON.stringify({ t: index * 100, ...entry })}\n`)
    .join("");

/** Runs `verify --html` on some traces, and opens the page from its file. */
export async function openTimeline(traces: Record<string, string>, definition = messages + promises, env = {}) {
  const cwd = createTempDirectory({ "protocol/protocol.yaml": createDocument(definition).text, ...traces });
  const run = await runCli(["verify", ...Object.keys(traces), "--html", "page.html"], { cwd, env });
  const file = join(cwd, "page.html");
  if (!existsSync(file)) throw new Error(run.stdout + run.stderr);
  const opened = await openPage(pathToFileURL(file).href);
  const getRows = (name: string) => opened.page.getByRole("group", { name }).locator("button");
  const getTexts = async (name: string) =>
    getRows(name).evaluateAll((buttons) =>
      buttons.map((row) =>
        [...row.children]
          .map((cell) => cell.textContent)
          .join(" ")
          .replace(/\s+/g, " ")
          .trim(),
      ),
    );
  return { ...opened, file, getRows, getTexts, getPaneText: () => opened.page.locator("aside").textContent() };
}
