import { getOptInTable } from "../../experimental/opt-in.js";
import type { Program } from "../../ir/program.js";
import { emitLiteral } from "./syntax.js";

/** Emits `opt-in.ts`, which removes experimental parts for a connection that has not opted in. */
export const emitOptInModule = (program: Program): string =>
  `import type { ClientResults, ServerNotification, ServerRequest } from "./messages.js";
import { type Connection, getMark, type OptInTable, removeExperimentalParts } from "./runtime/opt-in.js";

/** The locations of the experimental parts of each message and result. */
export const optInTable: OptInTable = ${emitLiteral(getOptInTable(program))};

/** Returns \`message\` without the parts that the connection has not opted in to, or \`undefined\` if it must be withheld. Does not mutate \`message\`. */
export function forConnection<Message extends ServerNotification | ServerRequest>(message: Message, connection: Connection): Message | undefined;
export function forConnection(message: { method: string }, { experimental }: Connection): unknown {
return experimental ? message : removeExperimentalParts(optInTable, getMark(optInTable, "server", message.method), message);
}

/** Returns \`result\` without the parts that the connection has not opted in to, or \`undefined\` if it must be withheld. Does not mutate \`result\`. */
export function resultForConnection<Method extends keyof ClientResults>(method: Method, result: ClientResults[Method], { experimental }: Connection): ClientResults[Method] | undefined {
return experimental ? result : removeExperimentalParts(optInTable, getMark(optInTable, "clientResults", String(method)), result);
}
`;
