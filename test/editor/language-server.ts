import { spawn } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll } from "vitest";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

const program = join(import.meta.dirname, "node_modules/yaml-language-server/bin/yaml-language-server");
/** Nothing is to be downloaded. */
const settings = {
  validate: true,
  hover: true,
  completion: true,
  schemaStore: { enable: false },
  kubernetesCRDStore: { enable: false },
};

const published = new Map();
let child, connection;
let opened = 0;

beforeAll(async () => {
  child = spawn(process.execPath, [program, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  connection = createMessageConnection(new StreamMessageReader(child.stdout), new StreamMessageWriter(child.stdin));
  const configured = new Promise((resolve) =>
    connection.onRequest("workspace/configuration", ({ items }) => {
      resolve();
      return items.map(({ section }) => (section === "yaml" ? settings : {}));
    }),
  );
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) =>
    published.get(uri)?.(diagnostics),
  );
  connection.listen();
  await connection.sendRequest("initialize", { rootUri: null, capabilities: { workspace: { configuration: true } } });
  await connection.sendNotification("initialized", {});
  await configured;
});
afterAll(() => void child.kill());

/** Opens an unsaved document in a directory. A `‸` in its text is the cursor. */
export async function openDocument(directory: string, marked: string) {
  const uri = pathToFileURL(join(directory, `${opened++}.yaml`)).href;
  const before = marked.split("‸")[0].split("\n");
  const at = { textDocument: { uri }, position: { line: before.length - 1, character: before.at(-1).length } };
  const diagnostics = new Promise((resolve) => published.set(uri, resolve));
  const textDocument = { uri, languageId: "yaml", version: 1, text: marked.replace("‸", "") };
  await connection.sendNotification("textDocument/didOpen", { textDocument });
  return {
    getDiagnostics: async () => (await diagnostics).map(({ message }) => message),
    hover: async () => (await connection.sendRequest("textDocument/hover", at))?.contents.value.replaceAll("\\", ""),
    getCompletions: async () =>
      (await connection.sendRequest("textDocument/completion", at)).items.map(({ label }) => label),
  };
}
