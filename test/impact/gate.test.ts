import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { findSwallowedVariants } from "../../src/impact/gate.js";
import { openProject } from "../../src/impact/project.js";
import { createTempDirectory } from "../support/cli.js";
import { createDocument, compileProgram } from "../support/definition.js";

const oldDefinition = `
generate: { targets: [typescript] }
consumers: ["../src/**/*", "!../src/reviewed/**"]
serverNotifications:
  warning: { params: { message: string } }
  progress: { params: { percent: number } }
`;
const newDefinition = `${oldDefinition}  guardianWarning: { params: { message: string } }\n`;

/** Returns the findings of the gate as `severity code file:line`, sorted. */
async function runGate(files, definition = newDefinition) {
  const directory = createTempDirectory({ "protocol/protocol.yaml": createDocument(definition).text, ...files });
  const project = await openProject({ file: join(directory, "protocol/protocol.yaml"), cache: false });
  const findings = await findSwallowedVariants(project, [compileProgram(oldDefinition)]);
  return findings
    .map(({ severity, code, file, line }) => `${severity} ${code} ${relative(directory, file)}:${line}`)
    .toSorted();
}

const mixedFiles = {
  "src/client.go": "package client",
  "src/client_test.go": "package client",
  "src/reviewed/client.go": "package client",
  "src/broken.ts": "export const = 1;",
  "src/inline.html": `<script>if (message.method === "warning") alert(1);</script>`,
  "src/index.html": "<p>A warning about progress</p>",
  "src/style.css": `[data-method="warning"] { color: red }`,
  "src/notes.md": '`"warning"`',
  "src/logo.png": "\u0089PNG",
};

test("a file that may hold a site and cannot be scanned fails the gate, unless it is a test or excluded", async () => {
  expect(await runGate(mixedFiles)).toEqual([
    "error unreadable-consumer src/broken.ts:1",
    "error unreadable-consumer src/client.go:1",
    "error unreadable-consumer src/inline.html:1",
    "warning unreadable-consumer src/client_test.go:1",
  ]);
});

test("files that cannot be scanned do not fail the gate when no variant was added", async () => {
  expect(await runGate(mixedFiles, oldDefinition)).toEqual([]);
});

test("a pattern that matches only assets is rejected", async () => {
  await expect(runGate({ "src/style.css": "" })).rejects.toThrow("../src/**/* matches no source file");
});

test("untyped code and a copy of the union fail the gate beside code that uses the generated union", async () => {
  const createSwitch = (type) =>
    `export function show(message: ${type}) { switch (message.method) { case "warning": case "progress": } }`;
  const findings = await runGate({
    "src/typed/tsconfig.json": "{}",
    "src/typed/show.ts": `import type { ServerNotification } from "../../generated/typescript/index.js";\n${createSwitch("ServerNotification")}`,
    "src/copy/tsconfig.json": "{}",
    "src/copy/show.ts": `type ServerNotification = { method: "warning" } | { method: "progress" };\n${createSwitch("ServerNotification")}`,
    "src/untyped.ts": createSwitch("any"),
    "src/untyped.py": `if message["method"] == "warning": pass\n`,
  });
  expect(findings).toEqual([
    "error swallowed src/copy/show.ts:2",
    "error swallowed src/typed/show.ts:2",
    "error swallowed src/untyped.py:1",
    "error swallowed src/untyped.ts:1",
  ]);
});

test("an HTML comment above a tag or a block ignores a variant in a template", async () => {
  const comment = "<!-- protocol-ignore guardianWarning: shown in the status bar -->";
  const element = `<p\n  :hidden="message.method === 'warning'"\n/>`;
  const findings = await runGate({
    "src/Ignored.vue": `<template>\n${comment}\n${element}\n</template>`,
    "src/Ignored.svelte": `${comment}\n{#if message.method === "warning"}!{/if}`,
    "src/Swallowed.vue": `<template>\n${element}\n</template>`,
  });
  expect(findings).toEqual(["error swallowed src/Swallowed.vue:3"]);
});

test("a tsconfig whose base is missing is reported, and its files are matched by their strings", async () => {
  const findings = await runGate({
    "tsconfig.json": JSON.stringify({ extends: "./.svelte-kit/tsconfig.json" }),
    "src/show.ts": `import type { Notice } from "$lib/notice";\nexport const isLoud = (notice: Notice) => notice.method === "warning";`,
  });
  expect(findings).toEqual(["error swallowed src/show.ts:2", "warning unreadable-consumer tsconfig.json:1"]);
});
