import { join } from "node:path";
import { expect, test } from "vitest";
import * as library from "protocol-compiler";
import { createTempDirectory, runCli } from "./support/cli.js";
import { createConsumer, createDefinition, runNode } from "./support/library-consumer.js";

test("no timer of a fault keeps a process alive", () => {
  const script = `
    import { withFault } from "protocol-compiler";
    const server = { listen: (to) => ['{"id":1,"result":1}', '{"method":"slow"}'].forEach(to.message) };
    for (const fault of ["keepalives:600000", "delay:slow:600000"]) withFault(server, fault).listen({ message: console.log });`;
  const { status, stdout } = runNode(createConsumer({ "run.js": script }), "run.js");
  expect([status, stdout]).toEqual([0, '{"id":1,"result":1}\n'.repeat(2)]);
});

test.each([
  ["check", {}, ["check"]],
  ["diff", { old: "old.yaml" }, ["diff", "old.yaml"]],
  ["impact", { variants: ["started"], against: "old.yaml" }, ["impact", "started", "--against", "old.yaml"]],
  ["verify", { traces: ["trace.jsonl"] }, ["verify", "trace.jsonl"]],
])("%s reports what the command prints", async (name, options, args) => {
  const optionsJson = JSON.stringify({ file: "protocol/protocol.yaml", cache: false, ...options });
  const cwd = createConsumer({
    "old.yaml": createDefinition("{ id: string, reason: string }"),
    "trace.jsonl": '{"t":0,"from":"server","message":{"jsonrpc":"2.0","method":"started","params":{}}}\n',
    "run.js": `import { ${name}, formatReport } from "protocol-compiler"; console.log(await formatReport(await ${name}(${optionsJson})));`,
  });
  const { stdout, stderr } = await runCli(args, { cwd });
  expect(stderr).toBe("");
  expect(runNode(cwd, "run.js")).toMatchObject({ stdout, stderr: "", status: 0 });
});

test("an imported schema can be loaded, generated and checked", async () => {
  const ping = { type: "object", required: ["method"], properties: { method: { type: "string", enum: ["ping"] } } };
  const schema = { title: "ClientNotification", oneOf: [ping] };
  const directory = createTempDirectory({ "schema.json": JSON.stringify(schema) });
  const options = { file: join(directory, "protocol/protocol.yaml"), cache: false };
  await library.importSchemas({ schemas: [join(directory, "schema.json")], output: options.file });
  expect([...(await library.loadProtocol(options.file)).messages.clientNotifications.keys()]).toEqual(["ping"]);
  expect(library.hasErrors((await library.check(options)).findings)).toBe(true);
  await library.generate(options);
  expect((await library.check(options)).findings).toEqual([]);
});

test("a call that cannot run throws a Failure that names the cause", async () => {
  const file = join(createTempDirectory({ "protocol.yaml": createDefinition("{ id: strng }") }), "protocol.yaml");
  await expect(library.loadProtocol(file)).rejects.toThrow(/protocol.yaml:\d+:\d+.*unknown-type/);
  await expect(library.loadProtocol("absent.yaml")).rejects.toThrow(library.Failure);
  await expect(library.diff({ old: "HEAD" })).rejects.toThrow("options.file is undefined");
});
