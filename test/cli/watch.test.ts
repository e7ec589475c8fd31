import { once } from "node:events";
import { renameSync, rmSync, statSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readFiles, createTempDirectory, startCli, writeFiles } from "../support/cli.js";
import { commitAll, runGit } from "../support/git.js";
import { definition, definitionPath, indexPath, createProject } from "./project.js";

test("watch survives errors, deletion and saves by renaming, rewrites only what changed, and ends on the last save", async () => {
  const cwd = createProject();
  const child = startCli(["gen", "--watch"], { cwd });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const pollOptions = { timeout: 30_000 };
  const waitForOutput = (text) => expect.poll(() => output, pollOptions).toContain(text);
  const waitForGenerated = (text) =>
    expect.poll(() => JSON.stringify(readFiles(join(cwd, "generated"))), pollOptions).toContain(text);
  const withMessage = (name) => `${definition}  ${name}: {}\n`;

  const getIndexMtime = () => statSync(join(cwd, indexPath), { bigint: true }).mtimeNs;

  await waitForOutput("Watching");
  const initialMtime = getIndexMtime();
  writeFiles(cwd, { [definitionPath]: `${definition}nonsense: 1\n` });
  await waitForOutput("[unknown-key]");
  for (const name of ["firstRename", "secondRename"]) {
    writeFiles(cwd, { "protocol/saving.tmp": withMessage(name) });
    renameSync(join(cwd, "protocol/saving.tmp"), join(cwd, definitionPath));
    await waitForGenerated(name);
  }
  rmSync(join(cwd, definitionPath));
  await waitForOutput("does not exist");
  for (const name of ["quickOne", "quickTwo", "quickLast"]) {
    writeFiles(cwd, { [definitionPath]: withMessage(name) });
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  await waitForGenerated("quickLast");
  expect(getIndexMtime()).toBe(initialMtime);
});

test.each([
  ["the repository root", ".", ["-f", `packages/api/${definitionPath}`]],
  ["a directory that the switch removes", "packages/api", []],
])("watch, started in %s, survives branch switches that remove and replace directories", async (_, directory, args) => {
  const path = `packages/api/${definitionPath}`;
  const root = createTempDirectory({ "README.md": "" });
  commitAll(root);
  runGit(root, "branch", "empty");
  writeFiles(root, { [path]: `${definition}generate: { out: ../../../generated }\n` });
  commitAll(root);
  const saveMessage = (name) =>
    writeFiles(root, { [path]: `${definition}  ${name}: {}\ngenerate: { out: ../../../generated }\n` });
  const child = startCli(["gen", "--watch", ...args], { cwd: join(root, directory) });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const pollOptions = { timeout: 30_000 };
  const waitForGenerated = (text) =>
    expect.poll(() => JSON.stringify(readFiles(join(root, "generated"))), pollOptions).toContain(text);

  await expect.poll(() => output, pollOptions).toContain("Watching");
  runGit(root, "switch", "empty");
  await expect.poll(() => output, pollOptions).toContain("does not exist");
  output = "";
  runGit(root, "switch", "main");
  await expect.poll(() => output, pollOptions).toContain("Watching");
  saveMessage("afterSwitch");
  await waitForGenerated("afterSwitch");

  renameSync(join(root, "packages"), join(root, "moved"));
  saveMessage("inReplacement");
  await waitForGenerated("inReplacement");
  saveMessage("afterReplacement");
  await waitForGenerated("afterReplacement");
});

test("watch exits on a signal that arrives while it writes a file", async () => {
  const cwd = createProject();
  const child = startCli(["gen", "--watch"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const watcher = watch(dirname(join(cwd, indexPath)), () => {
    watcher.close();
    child.kill("SIGTERM");
  });
  onTestFinished(() => watcher.close());
  writeFiles(cwd, { [definitionPath]: `${definition}  added: {}\n` });
  await expect.poll(() => child.signalCode, { timeout: 30_000 }).toBe("SIGTERM");
});
