import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { generate } from "../../src/index.js";
import { targets } from "../../src/ir/program.js";
import { createTempDirectory, readFiles } from "../support/cli.js";

/** These are copies of files in src/runtime and templates/, so a snapshot has only their paths. */
const copiedFilePattern = /(^|\/)(_?runtime\/|harness\.)/;

let files;
beforeAll(async () => {
  const definition = readFileSync(join(import.meta.dirname, "protocol.yaml"), "utf8");
  const directory = createTempDirectory({ "protocol/protocol.yaml": definition });
  const { findings } = await generate({ file: join(directory, "protocol/protocol.yaml"), cache: false });
  expect(findings).toEqual([]);
  files = Object.entries(readFiles(join(directory, "generated"))).toSorted(([a], [b]) => (a < b ? -1 : 1));
});

test.each(targets)("the %s target matches its snapshot", async (target) => {
  const sections = files
    .filter(([path]) => path.startsWith(`${target}/`))
    .map(([path, text]) => `==> ${path} <==\n${copiedFilePattern.test(path) ? "" : `${text}\n`}`);
  expect(sections).not.toEqual([]);
  await expect(sections.join("")).toMatchFileSnapshot(`${target}.snap`);
});
