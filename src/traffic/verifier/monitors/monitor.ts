import type { SelectorHandler } from "../selectors.js";

/** Tracks the state of one promise or metric during one connection. */
export interface Monitor {
  handlers: SelectorHandler[];
  /** Called once, when the connection has ended. */
  finish?(): void;
}
