import { join } from "node:path";
import { createTempDirectory, writeFiles } from "../support/cli.js";
import { commitAll, runGit } from "../support/git.js";

/** The path of the definition from the repository root. */
export const definitionPath = "api/protocol/protocol.yaml";

/** Returns the files of a project whose client notifications are `methods`. */
export const createFiles = (...methods) => ({
  [definitionPath]: `format: 1\nname: api\nclientNotifications:\n${methods.map((name) => `  ${name}: {}\n`).join("")}`,
});

/** Creates a repository on the branch `feature`, which lacks a method that `main` gained after the branch point. */
export function createRepository() {
  const root = createTempDirectory(createFiles("first", "second"));
  commitAll(root);
  runGit(root, "branch", "feature");
  writeFiles(root, createFiles("first", "second", "addedOnMain"));
  commitAll(root);
  runGit(root, "switch", "feature");
  return { root, cwd: join(root, "api") };
}
