// Argument: the URL of the generated bundle.
import { createPermissionParams, createPromptResult, createUpdateParams, initializeResult } from "./acp-messages.js";
import { createCommands } from "./commands.js";

const { clientMethods, createServer, stdioTransport } = await import(process.argv[2]);
const commands = createCommands();

const handlers = {
  initialize: () => initializeResult,
  "session/new": () => ({ sessionId: crypto.randomUUID() }),
  async "session/prompt"({ sessionId, prompt }, { signal, connection }) {
    const sendRequest = async (requestSignal) => {
      const params = createPermissionParams(sessionId);
      return (await connection.request("session/request_permission", params, { signal: requestSignal })).outcome
        .optionId;
    };
    const text = await commands[prompt[0].text]({ signal, sendRequest });
    await connection.notify("session/update", createUpdateParams(sessionId, text));
    return createPromptResult(text);
  },
};
const ignore = clientMethods.filter((method) => !(method in handlers));
createServer({ handlers, ignore }).accept(stdioTransport());
