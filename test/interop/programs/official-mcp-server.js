import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createCommands } from "./commands.js";

const handle = serveStdio(() => {
  const server = new McpServer({ name: "official", version: "1" });
  const sendRequest = async (signal) => (await server.server.listRoots({}, { signal })).roots[0].name;
  const shutDown = () => handle.close().then(() => "closed");
  for (const [name, runCommand] of Object.entries({ ...createCommands(), shutDown })) {
    server.registerTool(name, {}, async ({ mcpReq }) => {
      const text = await runCommand({ signal: mcpReq.signal, sendRequest });
      return { content: [{ type: "text", text }] };
    });
  }
  return server;
});
