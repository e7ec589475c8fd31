// Arguments: the URL of the generated bundle, and the MCP version that it was generated from.
import { createCommands } from "./commands.js";

const [bundleUrl, protocolVersion] = process.argv.slice(2);
const { clientMethods, createServer, stdioTransport } = await import(bundleUrl);
const commands = createCommands();
const capabilities = { tools: { listChanged: true } };
const isStateless = protocolVersion >= "2026";
const resultFields = isStateless ? { resultType: "complete" } : {};
const cacheFields = isStateless ? { ...resultFields, cacheScope: "private", ttlMs: 0 } : {};
let subscriptionId;

async function callTool({ name }, { signal, connection }) {
  const sendRequest = async (requestSignal) =>
    (await connection.request("roots/list", {}, { signal: requestSignal })).roots[0].name;
  const cancelSubscription = () =>
    connection.notify("notifications/cancelled", { requestId: subscriptionId }).then(() => "cancelled");
  const text = await { ...commands, cancelSubscription }[name]({ signal, sendRequest });
  return { ...resultFields, content: [{ type: "text", text }] };
}

async function listen({ notifications }, { id, signal, connection }) {
  subscriptionId = id;
  const _meta = { "io.modelcontextprotocol/subscriptionId": id };
  await connection.notify("notifications/subscriptions/acknowledged", { _meta, notifications });
  return commands.wait({ signal });
}

const statelessHandlers = {
  "server/discover": () => ({ ...cacheFields, capabilities, supportedVersions: [protocolVersion] }),
  "subscriptions/listen": listen,
};
const statefulHandlers = {
  initialize: () => ({ protocolVersion, capabilities, serverInfo: { name: "generated", version: "1" } }),
};
const handlers = { ...(isStateless ? statelessHandlers : statefulHandlers), "tools/call": callTool };
const ignore = clientMethods.filter((method) => !(method in handlers));
createServer({ handlers, ignore }).accept(stdioTransport());
