import {
  hasTag,
  routeOf,
  type ServerNotification,
  type ThreadItem,
  type Turn,
} from "../../../generated/typescript/index.js";

/** A thread item of a known type. */
export type Item = Extract<ThreadItem, { id: string }>;
/** One entry of a thread on the screen. */
export type Row = (Item & { done: boolean }) | { type: "notice"; id?: string; text: string };
/** The stored turns of a thread. */
export type History = { turn: Turn; items: ThreadItem[] }[];

/** The state that the user sees. The functions in this file return a new screen and never modify one. */
export interface Screen {
  /** Notices that belong to no thread. */
  notices: readonly string[];
  threads: ReadonlyMap<string, readonly Row[]>;
}

export const emptyScreen: Screen = { notices: [], threads: new Map() };

/** Appends a notice about the server. */
export const addNotice = (screen: Screen, text: string): Screen => ({ ...screen, notices: [...screen.notices, text] });

/** Replaces the rows of the thread `id`. */
export const setThreadRows = (screen: Screen, id: string, rows: readonly Row[] = []): Screen => ({
  ...screen,
  threads: new Map(screen.threads).set(id, rows),
});

/** Inserts the stored turns before the rows that have arrived since the thread was opened. */
export function addHistory(screen: Screen, id: string, history: History): Screen {
  const stored = history.flatMap(({ turn, items }) => [
    ...items.flatMap((item) => createRows(item, true)),
    ...createTurnEndRows(turn),
  ]);
  const storedIds = new Set(stored.map((row) => row.id));
  const live = screen.threads.get(id)?.filter((row) => !storedIds.has(row.id)) ?? [];
  return setThreadRows(screen, id, [...stored, ...live]);
}

/** Applies a notification. It is ignored if its route is invalid or its thread is not open. */
export function reduce(screen: Screen, message: ServerNotification): Screen {
  const route = routeOf(message);
  if (route.kind === "global" && hasTag(message, "notice") && "message" in message.params) {
    return addNotice(screen, message.params.message);
  }
  if (route.kind !== "thread") return screen;
  const rows = screen.threads.get(route.id);
  return rows ? setThreadRows(screen, route.id, reduceThread(rows, message)) : screen;
}

/** There is no `default`, so a new notification does not compile until it has a case here. */
function reduceThread(rows: readonly Row[], message: ServerNotification): readonly Row[] {
  switch (message.method) {
    case "item/started":
      return createRows(message.params.item, false).reduce(upsertRow, rows);
    case "item/completed":
      return createRows(message.params.item, true).reduce(upsertRow, rows);
    case "item/agentMessage/delta":
    case "item/commandExecution/outputDelta":
      return rows.map((row) => (row.id === message.params.itemId ? appendDelta(row, message.params.delta) : row));
    case "turn/completed":
      return [...rows, ...createTurnEndRows(message.params.turn)];
    case "warning":
      return [...rows, { type: "notice", text: message.params.message }];
    case "guardianWarning":
      return [...rows, { type: "notice", text: `Guardian: ${message.params.message}` }];
    case "thread/started":
    case "turn/started":
    case "serverRequest/resolved":
    case "heartbeat":
      return rows;
  }
}

/** Returns no row for an item type that only a newer server knows. */
function createRows(item: ThreadItem, done: boolean): Row[] {
  const isKnown = item.type === "userMessage" || item.type === "agentMessage" || item.type === "commandExecution";
  return isKnown ? [{ ...item, done }] : [];
}

/** Inserts or replaces a row. An item keeps the index at which it first appeared. */
function upsertRow(rows: readonly Row[], row: Row): readonly Row[] {
  const index = rows.findIndex(({ id }) => id === row.id);
  return index < 0 ? [...rows, row] : rows.with(index, row);
}

/** Deltas are a preview and the completed item is authoritative, so a delta that arrives after it is ignored. */
function appendDelta(row: Row, delta: string): Row {
  if (row.type === "notice" || row.done) return row;
  return row.type === "commandExecution" ? { ...row, output: row.output + delta } : { ...row, text: row.text + delta };
}

function createTurnEndRows({ id, status, error, cutShort }: Turn): Row[] {
  if (status === "completed" || status === "inProgress") return [];
  const text = `The turn ended: ${cutShort ? "cut short" : status}. ${error ?? ""}`.trimEnd();
  return [{ type: "notice", id, text }];
}
