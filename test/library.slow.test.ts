import { join } from "node:path";
import { expect, test } from "vitest";
import { buildDeclarations } from "../scripts/build.js";
import { root } from "./support/cli.js";
import { createConsumer, runNode } from "./support/library-consumer.js";
import { runTypeChecker } from "./support/project.js";

test("a consumer's code is type-checked against the declarations", () => {
  buildDeclarations();
  const directory = createConsumer({
    "use.ts": `
      import { checked, checkTraffic, diff, formatReport, loadProtocol, verify, withFault } from "protocol-compiler";
      import type { Report, Transport } from "protocol-compiler";
      declare const transport: Transport;
      const protocol = await loadProtocol("protocol.yaml");
      checkTraffic(protocol).wrap(withFault(transport, { kind: "kill", at: 3 }), { cut: true });
      const report: Report = await verify({ file: "protocol.yaml", traces: ["trace.jsonl"] });
      export const text: string = await formatReport(report, "json");
      // @ts-expect-error
      checked(transport, protocol, { side: "middle" });
      // @ts-expect-error
      withFault(transport, { kind: "delay" });
      // @ts-expect-error
      await diff({ old: "HEAD", failOn: ["new-client"] });
      // @ts-expect-error
      await verify({ traces: [] });`,
  });
  expect(
    runTypeChecker(directory, { module: "nodenext", target: "es2022", types: ["node"], skipLibCheck: false }),
  ).toBe("");
});

test("a broken promise fails a test run, though the code under test swallows errors", () => {
  const run = (params) => {
    const directory = createConsumer({
      "vitest.config.js": "export default {};",
      "client.test.js": `
        import { test } from "vitest";
        import { checked, loadProtocol } from "protocol-compiler";
        test("listens", async () => {
          const server = { listen: (to) => to.message('{"jsonrpc":"2.0","method":"started","params":${params}}') };
          const transport = checked(server, await loadProtocol(new URL("protocol/protocol.yaml", import.meta.url)));
          try { transport.listen({ message() {} }); } catch {}
        });`,
    });
    return runNode(directory, join(root, "node_modules/vitest/vitest.mjs"), "run");
  };
  expect(run('{"id":"a"}').status).toBe(0);
  expect(run('{"id":1}')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/TrafficError: connection:1 error .*\[schema\]/),
  });
});
