import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, globSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, getCacheDirectory, launcher, root, writeFiles } from "./support/cli.js";
import { runGit } from "./support/git.js";
import { getCodeBlocks } from "./support/markdown.js";

const readText = (...segments) => readFileSync(join(...segments), "utf8");

/** Expects `output` to contain each line of `quotation`. The line `…` marks an omission. */
function expectQuoted(output, quotation) {
  for (const line of quotation.split("\n")) if (line.trim() !== "…") expect(output).toContain(line);
}

/** Applies `diff`, which is one hunk without a header, to `text`. */
function applyDiff(text, diff) {
  const oldText = diff.replace(/^\+.*\n/gm, "").replace(/^./gm, "");
  const newText = diff.replace(/^-.*\n/gm, "").replace(/^./gm, "");
  expect(text).toContain(oldText);
  return text.replace(oldText, () => newText);
}

/** Creates an empty git repository, and an environment that has `protocol` on its PATH. */
function createProject() {
  const cwd = createTempDirectory({ "bin/protocol": `#!/bin/sh\nexec "${process.execPath}" "${launcher}" "$@"\n` });
  chmodSync(join(cwd, "bin/protocol"), 0o755);
  runGit(cwd, "init");
  runGit(cwd, "config", "user.name", "test");
  runGit(cwd, "config", "user.email", "test@example.com");
  const PATH = join(cwd, "bin") + delimiter + process.env.PATH;
  return { cwd, env: { ...process.env, PATH, NO_COLOR: "1", PROTOCOL_CACHE_DIR: getCacheDirectory(cwd) } };
}

test("the tutorial's commands print the output that the tutorial and the README quote", () => {
  const { cwd, env } = createProject();
  const outputs = [];
  for (const { language, file, status = "0", text } of getCodeBlocks("docs/guides/tutorial.md")) {
    if (file) {
      writeFiles(cwd, { [file]: language === "diff" ? applyDiff(readText(cwd, file), text) : text });
    } else if (language === "text") {
      expectQuoted(outputs.at(-1), text);
    } else {
      const result = spawnSync("sh", ["-ec", text], { cwd, env, encoding: "utf8" });
      expect(result.status, text + result.stdout + result.stderr).toBe(Number(status));
      outputs.push(result.stdout);
    }
  }
  const [definition, report] = getCodeBlocks("README.md").filter(({ language }) => language !== "sh");
  expectQuoted(readText(cwd, "protocol/protocol.yaml"), definition.text);
  expectQuoted(outputs.join(""), report.text);
});

const pages = globSync(["*.md", "docs/**/*.md", "examples/*/*.md"], { cwd: root });

/** Returns the anchors that GitHub derives from the headings of `markdown`. */
function getAnchors(markdown) {
  const prose = markdown.replace(/^```[^]*?^```$/gm, "");
  return prose.match(/(?<=^#+ ).*/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("each relative link in %s resolves", (page) => {
  const links = [...readText(root, page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)];
  const brokenLinks = links.filter(([, path, anchor]) => {
    const target = path ? join(root, dirname(page), path) : join(root, page);
    return !existsSync(target) || (anchor && !getAnchors(readText(target)).includes(anchor));
  });
  expect(brokenLinks.map(([link]) => link)).toEqual([]);
});

test("the README links to every page", () => {
  const readme = readText(root, "README.md");
  const unlistedPages = pages.filter((page) => page.startsWith("docs/") && !readme.includes(`](${page})`));
  expect(unlistedPages).toEqual([]);
});

test("CONTRIBUTING.md lists every script that CI runs, and only scripts that exist", () => {
  const findScriptNames = (path) => readText(root, path).match(/(?<=npm run )[\w:]+/g);
  const documentedNames = findScriptNames("CONTRIBUTING.md");
  const { scripts } = JSON.parse(readText(root, "package.json"));
  expect(documentedNames).toEqual(expect.arrayContaining(findScriptNames(".ci/run")));
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(documentedNames));
});
