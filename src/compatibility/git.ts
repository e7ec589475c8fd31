import { basename, dirname, isAbsolute, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import { findRepositoryRoot, isRelativeToWorkingDirectory } from "../diagnostics/repository.js";
import { limits } from "../source/limits.js";
import { decodeText } from "../source/text.js";

/** Git's exit status for a query that has no result. Its errors have other statuses. */
const noResultStatus = 1;

class NoRepositoryFailure extends Failure {}

/**
 * Returns the environment for running git in `directory`. Hooks get a `GIT_DIR` that may be relative, and with which git
 * takes any directory that it runs in for the root of the working tree.
 */
function getGitEnvironment(directory: string): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE = ".", GIT_COMMON_DIR, GIT_INDEX_FILE: _indexFile, ...otherVariables } = process.env;
  // `runGit` recognises one error by its English text.
  const environment = { ...otherVariables, LC_ALL: "C" };
  if (!GIT_DIR) return environment;
  if (!isAbsolute(GIT_WORK_TREE) && findRepositoryRoot(directory) !== undefined) return environment;
  return {
    ...environment,
    GIT_DIR: resolve(GIT_DIR),
    GIT_WORK_TREE: resolve(GIT_WORK_TREE),
    GIT_COMMON_DIR: GIT_COMMON_DIR && resolve(GIT_COMMON_DIR),
  };
}

/** Returns git's output, or undefined if the query has no result. Throws git's own message on any error. */
function runGit(directory: string, ...args: string[]): string | undefined {
  // Loaded lazily, because comparing two files needs no git.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { cwd: directory, env: getGitEnvironment(directory), maxBuffer: limits.fileBytes };
  const { error, status, signal, stdout, stderr } = spawnSync("git", ["--literal-pathspecs", ...args], options);
  if (error) throw new Failure(`Cannot run git: ${error.message}. Check that git is installed and on PATH.`);
  if (status === 0) return decodeText(stdout);
  const errorText = stderr.toString().trim();
  if (status === noResultStatus && !/^(error|fatal):/m.test(errorText)) return undefined;
  if (errorText.includes("not a git repository (or any")) throw new NoRepositoryFailure(errorText);
  throw new Failure(`git ${args[0]} failed with ${signal ?? `status ${status}`}:\n${errorText}`.trim());
}

const findCommit = (directory: string, revision: string): string | undefined =>
  runGit(directory, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`)?.trim();

const isShallowClone = (directory: string): boolean =>
  runGit(directory, "rev-parse", "--is-shallow-repository")?.trim() === "true";

/** Whether `revision` names a commit. It is false outside a repository, and throws if git rejects the repository. */
export function hasRevision(directory: string, revision: string): boolean {
  try {
    return findCommit(directory, revision) !== undefined;
  } catch (error) {
    if (error instanceof NoRepositoryFailure) return false;
    throw error;
  }
}

/** Returns the id of the commit that `revision` names. `a...b` names their merge base, and an empty side is `HEAD`. */
function resolveCommit(directory: string, revision: string): string {
  const [, left, dots, right] = /^([^{]*?)(\.{2,3})(?![./])(.*)$/.exec(revision) ?? [];
  if (dots === undefined) return getCommit(directory, revision);
  if (dots === "..") {
    throw new Failure(`${revision} is a range of commits. Name one revision, or the merge base as ${left}...${right}.`);
  }
  const commits = [left, right].map((side) => getCommit(directory, side || "HEAD"));
  const mergeBase = runGit(directory, "merge-base", ...commits);
  if (mergeBase !== undefined) return mergeBase.trim();
  const hint = isShallowClone(directory)
    ? " The clone is shallow. Fetch its history with:\n  git fetch --unshallow"
    : "";
  throw new Failure(`${revision} has no merge base.${hint}`);
}

function getCommit(directory: string, revision: string): string {
  let commit: string | undefined;
  try {
    commit = findCommit(directory, revision);
  } catch (error) {
    if (!(error instanceof NoRepositoryFailure)) throw error;
    throw new Failure(
      `${revision} is not a file, and there is no git repository to find it in. Name an existing file, or run the command in a repository.`,
    );
  }
  if (commit !== undefined) return commit;
  const cause = `${revision} is neither a file nor a revision in this repository.`;
  if (!isShallowClone(directory)) throw new Failure(cause);
  throw new Failure(`${cause} The clone is shallow. Fetch the revision with:\n  ${getFetchCommand(revision)}`);
}

/** Returns a file's text at `revision`, or undefined if it has no such file. `path` is as git takes it after a colon. */
export function readPathAtRevision(directory: string, revision: string, path: string): string | undefined {
  const commit = resolveCommit(directory, revision);
  // `cat-file` fails alike for an absent path and an unreadable object, and only the first means "no such file".
  const rootOptions = isRelativeToWorkingDirectory(path) ? [] : ["--full-tree"];
  if (!runGit(directory, "ls-tree", ...rootOptions, commit, "--", path)) return undefined;
  return runGit(directory, "cat-file", "blob", `${commit}:${path}`);
}

/** Returns the text that `file`, a path in the working tree, has at `revision`. */
export const readFileAtRevision = (file: string, revision: string): string | undefined =>
  readPathAtRevision(dirname(file), revision, `./${basename(file)}`);

/** Returns the command that fetches `revision`. A shallow clone usually tracks one branch, so it names any other. */
function getFetchCommand(revision: string): string {
  if (/^[\da-f]{40}$/.test(revision)) return `git fetch --depth=1 origin ${revision}`;
  if (!/^\w[\w./-]*$/.test(revision) || /^[\da-f]{7,}$/.test(revision)) return "git fetch --unshallow --tags origin";
  if (/^v?\d/.test(revision)) return `git fetch --depth=1 origin tag ${revision}`;
  const branch = revision.replace(/^origin\//, "");
  return `git fetch --depth=1 origin ${branch}:${branch === revision ? branch : `refs/remotes/${revision}`}`;
}
