import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateProject } from "../support/project.js";

test("the generated transports accept the types of a browser, Node and ws", async () => {
  const { dir, typecheck } = await generateProject("generate: { targets: [typescript] }", {
    "package.json": '{ "type": "module" }',
  });
  const imports = `import { webSocketTransport } from "./generated/typescript/index.js";
    import { spawnTransport, streamTransport } from "./generated/typescript/node.js";
    export const all = [webSocketTransport, streamTransport, spawnTransport("a").process.pid];`;
  writeFileSync(join(dir, "use.ts"), `${imports} webSocketTransport(new WebSocket(""));`);
  expect(typecheck()).toBe("");
  writeFileSync(
    join(dir, "use.ts"),
    `${imports} import { Socket } from "node:net"; import { WebSocket } from "ws";
    webSocketTransport(new WebSocket(""));
    streamTransport(new Socket(), process.stdout);
    spawnTransport("a", [], { env: process.env });`,
  );
  expect(typecheck({ module: "nodenext", lib: ["es2022"], types: ["node"] })).toBe("");
});
