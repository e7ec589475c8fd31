import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/cli.js";
import { getCodeBlocks } from "../support/markdown.js";
import { copySource, getOutput } from "./install.js";

const { text } = getCodeBlocks("README.md").find(({ language }) => language === "sh");
const [mainJob, tests] = text.split("\n").map((line) => line.replace(/ +#.*/, ""));

test("the README's first command does all the set-up in a fresh clone", () => {
  expect(getOutput(copySource("fresh"), mainJob)).toMatch(/\d+ generated files up to date/);
});

test("the README's test command is how CI starts", () => {
  expect(readFileSync(join(root, ".ci/run"), "utf8")).toContain(`set -x\n${tests.replace(" && ", "\n")}\n`);
});
