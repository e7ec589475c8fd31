import { once } from "node:events";
import { createServer } from "node:http";
import { transformSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { join } from "node:path";
import { readFiles } from "../support/cli.js";
import { generateProject } from "../support/project.js";
import { openPage } from "./chromium.js";

const definition = `
  generate: { validators: standalone }
  serverNotifications:
    note/added:
      scope: global
      params:
        text: { type: string, minLength: 2, pattern: "^[a-z]" }
        tags: { type: array, items: { type: object }, uniqueItems: true }
`;

const main = `
  import { decodeServerNotification } from "./index.js";
  const input = [
    { text: "hi", tags: [{ a: 1 }, { a: 2 }] },
    { text: "h", tags: [] },
    { text: "HI", tags: [] },
    { text: "hi", tags: [{ a: 1 }, { a: 1 }] },
  ];
  let canEvaluate = true;
  try { new Function(""); } catch { canEvaluate = false; }
  const decoded = input.map((params) => decodeServerNotification({ jsonrpc: "2.0", method: "note/added", params }));
  globalThis.outcome = { canEvaluate, kinds: decoded.map(({ kind }) => kind) };
`;

/** Serves each file with only its types removed: with no bundler, an import of a package cannot resolve. */
async function serveFiles(files: Record<string, string>): Promise<string> {
  const server = createServer(({ url }, response) => {
    const source = files[url.slice(1)] ?? files[url.slice(1).replace(/\.js$/, ".ts")];
    response.setHeader("Content-Security-Policy", "default-src 'none'; script-src 'self'");
    response.setHeader("Content-Type", source === undefined ? "text/html" : "text/javascript");
    if (source === undefined) response.end('<!doctype html><script type="module" src="/main.js"></script>');
    else response.end(transformSync(source, { loader: "ts" }).code);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test("standalone validators run as plain modules where code cannot be evaluated", async () => {
  const { dir } = await generateProject(definition);
  const { page, errors } = await openPage(
    await serveFiles({ ...readFiles(join(dir, "generated/typescript")), "main.js": main }),
  );
  expect(errors).toEqual([]);
  expect(await page.evaluate("globalThis.outcome")).toEqual({
    canEvaluate: false,
    kinds: ["ok", "invalid", "invalid", "invalid"],
  });
});
