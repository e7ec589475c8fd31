// The protocols that the commands are timed on.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCodexSchemaPath, getCorpusPath, createTempDirectory, createImportedProject, root } from "./workspace.js";

/** Returns the Codex protocol. `resize` maps the path of each schema to the path to use. */
export function getCodexProtocol(resize = (schema) => schema) {
  const schema = resize(getCodexSchemaPath());
  return {
    schema,
    earlier: resize(getCorpusPath("codex/0.124.0/schema.json")),
    project: createImportedProject(schema),
    payload: "AgentMessageDeltaNotification",
    shared: "Turn",
    message: "item/agentMessage/delta",
  };
}

/** Returns the MCP protocol. */
export function getMcpProtocol() {
  const schema = getCorpusPath("mcp/2025-11-25/schema.json");
  return {
    schema,
    earlier: getCorpusPath("mcp/2025-06-18/schema.json"),
    project: createImportedProject(schema),
    payload: "ProgressNotificationParams",
    shared: "Annotations",
    message: "notifications/progress",
  };
}

/** Returns this repository's definition, with its paths adjusted so that they still resolve. */
export function getOwnProtocol() {
  const project = createTempDirectory();
  const text = readFileSync(join(root, "protocol/protocol.yaml"), "utf8");
  mkdirSync(join(project, "protocol"));
  writeFileSync(join(project, "protocol/protocol.yaml"), text.replaceAll("../examples/", "../../../examples/"));
  return { project, payload: "Thread", shared: "Turn", message: "guardian_warning" };
}
