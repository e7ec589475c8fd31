import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream } from "@agentclientprotocol/sdk";
import { createPermissionParams, createPromptResult, createUpdateParams, initializeResult } from "./acp-messages.js";
import { createCommands } from "./commands.js";

const commands = createCommands();

agent({ name: "official" })
  .onRequest("initialize", () => initializeResult)
  .onRequest("session/new", () => ({ sessionId: crypto.randomUUID() }))
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, signal, client }) => {
    const sendRequest = async (cancellationSignal) => {
      const params = createPermissionParams(sessionId);
      return (await client.request("session/request_permission", params, { cancellationSignal })).outcome.optionId;
    };
    const text = await commands[prompt[0].text]({ signal, sendRequest });
    await client.notify("session/update", createUpdateParams(sessionId, text));
    return createPromptResult(text);
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
