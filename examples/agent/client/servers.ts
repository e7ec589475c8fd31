import { fileURLToPath } from "node:url";
import { inProcess, type Transport } from "../../../generated/typescript/index.js";
import { spawnTransport } from "../../../generated/typescript/node.js";
import { createAgentServer } from "../server/server.js";

/** A running server and the client's transport to it. */
export interface Server {
  name: string;
  transport: Transport;
  /** Terminates the server, so that two servers never write to one thread. */
  stop(): unknown;
}

/** Starts the server as a child process. `home` is the directory of the threads. */
export function startDaemon(home: string): Server {
  const main = fileURLToPath(new URL("../server/main.ts", import.meta.url));
  const transport = spawnTransport(process.execPath, ["--import", import.meta.resolve("tsx"), main, home]);
  return { name: "daemon", transport, stop: () => transport.process.kill("SIGKILL") };
}

/** Starts the server in this process. The client still reaches it only through the protocol. */
export function startEmbedded(home: string): Server {
  const server = createAgentServer({ home });
  const [transport, serverEnd] = inProcess();
  server.accept(serverEnd);
  return { name: "embedded server", transport, stop: () => server.close() };
}
