import { type Event, project, type ThreadItem, type Turn } from "../../../generated/typescript/index.js";
import * as manual from "../projections.js";

const cutShort = {
  status: "interrupted",
  cutShort: true,
  error: "The server stopped before this turn ended.",
} as const;

/** Rebuilds a thread's turns with the projections that live clients saw, so that the two cannot differ. */
export function rebuildTurns(threadId: string, events: Event[], runningTurnId?: string) {
  const turns = new Map<string, { turn: Turn; items: ThreadItem[] }>();
  for (const { method, params } of events.flatMap((event) => project(event, { threadId }, manual))) {
    if (method === "item/completed") turns.get(params.turnId)?.items.push(params.item);
    if (method === "turn/started" || method === "turn/completed") {
      turns.set(params.turn.id, { turn: params.turn, items: turns.get(params.turn.id)?.items ?? [] });
    }
  }
  return [...turns.values()].map(({ turn, items }) => {
    const abandoned = turn.status === "inProgress" && turn.id !== runningTurnId;
    return { turn: abandoned ? { ...turn, ...cutShort } : turn, items };
  });
}

/** Returns the text of the first user message. */
export function getPreview(events: Event[]): string {
  for (const { msg } of events) {
    if (msg.type === "item_completed" && msg.item.type === "user_message") return msg.item.text;
  }
  return "";
}
