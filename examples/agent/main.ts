import { fileURLToPath } from "node:url";
import { render } from "./client/render.js";
import { startDaemon, startEmbedded } from "./client/servers.js";
import { Session } from "./client/session.js";
import { runTerminal } from "./client/terminal.js";

const home = process.argv[2] ?? fileURLToPath(new URL(".home", import.meta.url));
const servers = { daemon: () => startDaemon(home), embedded: () => startEmbedded(home) };

if (process.stdin.isTTY) {
  await runTerminal(servers);
} else {
  // Without a terminal, run a short scripted session.
  const session = new Session({ ...servers, approve: async () => true });
  await session.start();
  for (const text of ["Run the tests.", "Please retry that.", "Now clean up."]) await session.send(text);
  await session.close();
  console.log(render(session.screen, session.threadId));
}
