import type { GeneratedFile, Generator } from "../generator.js";
import { biomeOptOut } from "../unformatted.js";
import { emitWithdrawalsModule } from "./cancellations.js";
import { emitClientModule } from "./client.js";
import { emitDecodersModule } from "./decoders.js";
import { createMessageFiles } from "./messages.js";
import { emitOptInModule } from "./opt-in.js";
import { checkPatterns } from "./patterns.js";
import { emitPersistenceModule } from "./persistence.js";
import { emitProjectionsModule } from "./projections.js";
import { emitRoutingModule } from "./routing.js";
import { createRuntimeFiles } from "./runtime.js";
import { emitServerModule } from "./server.js";
import { emitTagsModule } from "./tags.js";
import { createTypeFiles } from "./types.js";
import { createValidatorFiles } from "./validators.js";

const indexModule = `export * from "./decoders.js";
export type * from "./messages.js";
export { forConnection, resultForConnection } from "./opt-in.js";
export * from "./peers.js";
export * from "./persistence.js";
export * from "./projections.js";
export * from "./routing.js";
export type { Decoded } from "./runtime/decoding.js";
export type { ValidationError } from "./runtime/errors.js";
export { inProcess } from "./runtime/in-process.js";
export { parseJson, stringifyJson } from "./runtime/json-text.js";
export { MessageTooLargeError, type Transport, type TransportOptions } from "./runtime/transport.js";
export { webSocketTransport } from "./runtime/web-socket.js";
export { ConnectionClosedError, InterruptedError, InvalidMessageError, PeerSilentError, RpcError } from "./runtime/rpc-errors.js";
export * from "./server.js";
export * from "./tags.js";
export type * from "./type-names.js";
export type * from "./types/index.js";
`;

/** The transports that need Node.js, which a browser bundle must not import. */
const nodeModule = `export { spawnTransport, stdioTransport, type SpawnOptions } from "./runtime/stdio.js";
export { streamTransport } from "./runtime/streams.js";
`;

const moduleEmitters = {
  "index.ts": () => indexModule,
  "node.ts": () => nodeModule,
  "decoders.ts": emitDecodersModule,
  "projections.ts": emitProjectionsModule,
  "persistence.ts": emitPersistenceModule,
  "routing.ts": emitRoutingModule,
  "opt-in.ts": emitOptInModule,
  "peers.ts": emitClientModule,
  "server.ts": emitServerModule,
  "tags.ts": emitTagsModule,
  "withdrawals.ts": emitWithdrawalsModule,
};

/** Generates the TypeScript types, decoders, projections, client and server, and copies the runtime that they use. */
export const generateTypescript: Generator = (program, { memoize, report }) => {
  for (const finding of checkPatterns(program)) report(finding);
  const files: GeneratedFile[] = [
    ...Object.entries(moduleEmitters).map(([path, emit]) => ({ path, format: true, render: () => emit(program) })),
    ...createTypeFiles(program.graph, memoize),
    ...createMessageFiles(program),
    ...createValidatorFiles(program, memoize),
    ...createRuntimeFiles(program.generate),
    { ...biomeOptOut, format: "endOfLine" },
  ];
  return files.map((file) => ({ ...file, path: `typescript/${file.path}` }));
};
