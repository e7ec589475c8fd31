import { ConnectionClosedError, PeerSilentError } from "../../../generated/typescript/index.js";

/** The stage of the connection in which an error occurred. */
export type Phase = "handshake" | "work" | "closing";

/** Whether `error` means that the server can no longer be used. */
export const isServerLost = (error: unknown) =>
  error instanceof ConnectionClosedError || error instanceof PeerSilentError;

/** Describes only what the client observed: a server that timed out may still be running. */
export function formatError(error: unknown, server: string, phase: Phase): string {
  if (error instanceof ConnectionClosedError) return `The ${server} is unavailable: its connection closed.`;
  if (!(error instanceof PeerSilentError)) return error instanceof Error ? error.message : String(error);
  if (phase === "handshake") return `The ${server} did not respond to the handshake in time.`;
  if (phase === "closing") return `The ${server} did not close its connection in time, so it was stopped.`;
  if (error.heardKeepalives) return `The ${server} is running, but sends only keepalives and makes no progress.`;
  return `The ${server} has stopped sending messages.`;
}
