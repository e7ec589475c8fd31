import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/cli.js";
import { createEmptyProject, getOutput, sources } from "./install.js";
import { consumers } from "./samples.js";

test("the latest pnpm installs the tarball with status 0, and the commands run", () => {
  const toolDirectory = createEmptyProject();
  getOutput(toolDirectory, "npm install pnpm@latest");
  const pnpm = join(toolDirectory, "node_modules/.bin/pnpm");

  const cwd = createEmptyProject();
  getOutput(cwd, `"${pnpm}" add --save-dev "${sources["npm pack"]()}"`);
  getOutput(cwd, "protocol init && protocol gen && protocol check");
  writeFiles(cwd, consumers);
  for (const file of Object.keys(consumers)) {
    const { variants } = JSON.parse(getOutput(cwd, `protocol impact Stop --union Signal --scan ${file} --format json`));
    expect(variants[0].sites).toMatchObject([{ file, status: "swallowed" }]);
  }
});
