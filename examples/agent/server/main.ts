import { stdioTransport } from "../../../generated/typescript/node.js";
import { createAgentServer } from "./server.js";

const home = process.argv[2];
if (!home) {
  console.error("Missing argument: the directory in which threads are stored.");
  process.exit(2);
}

const server = createAgentServer({ home });
await server.accept(stdioTransport()).closed;
await server.close();
