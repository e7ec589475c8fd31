// Each of these makes the command load a package that it does not need otherwise.

export const userFiles = {
  ".gitignore": "node_modules\n",
  "watch.cjs": `
    const launcher = "node_modules/protocol-compiler/bin/protocol.js";
    const child = require("node:child_process").spawn(process.execPath, [launcher, "gen", "--watch"]);
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (console.log(String(text)), child.kill()));`,
};

const object = (properties) => ({ type: "object", required: Object.keys(properties), properties });
const params = object({
  code: { type: "string", pattern: "^[a-f]{3}-\\d{4}$" },
  size: { $ref: "http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger" },
});
export const published = { title: "ClientNotification", oneOf: [object({ method: { enum: ["ping"] }, params })] };

export const consumers = {
  "signal.ts": `
    export type Signal = { type: "Go" } | { type: "Wait" } | { type: "Stop" };
    export function show(signal: Signal) { switch (signal.type) { case "Go": return 1; default: return 0; } }`,
  "signal.rs": `
    pub enum Signal { Go, Wait, Stop }
    pub fn show(signal: Signal) -> u8 { match signal { Signal::Go => 1, _ => 0 } }`,
  "signal.py": `
class Go: ...
class Wait: ...
class Stop: ...
Signal = Go | Wait | Stop
def show(signal: Signal):
    match signal:
        case Go(): return 1
        case _: return 0
`,
};

export const server = `console.log('{"jsonrpc":"2.0","method":"message/added","params":{"threadId":"t"}}');`;

export const libraryUse = `
  import { check, formatReport, init, loadProtocol, type Report } from "protocol-compiler";
  const file = "protocol/protocol.yaml";
  const report: Report = await check({ file, cache: false, against: [file] });
  await init({ file: "second/protocol.yaml" });
  console.log((await loadProtocol("second/protocol.yaml")).name);
  console.log(await formatReport({ findings: report.findings, summary: report.summary }));
  // @ts-expect-error
  export const wrong = () => check({ file: 1 });`;

/** Adds an event, and breaks old clients. */
export const createLaterDefinition = (starter: string) =>
  starter
    .replace("text: string", "text?: string")
    .replace("events:\n", "events:\n  thread_closed: { persistence: transient, projection: none }\n");
