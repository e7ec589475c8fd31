import { join, relative } from "node:path";
import { createTempDirectory } from "../support/cli.js";

export const unionSource = `export type Notice =
  | { method: "warning"; params: { text: string } }
  | { method: "progress"; params: { percent: number } }
  | { method: "turn/started"; params: { id: string } };
`;
const noticeQuery = { name: "Notice", tag: "method", members: ["warning", "progress", "turn/started"] };

/** Writes `files` to a temporary directory and scans them. Sites and findings get paths relative to it. */
export async function scanProject(scanner, files) {
  const directory = createTempDirectory({
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, module: "preserve" } }),
    ...files,
  });
  const paths = Object.keys(files).filter((file) => !/\.json$|node_modules/.test(file));
  const request = { files: paths.map((file) => join(directory, file)), unions: [noticeQuery], pending: new Map() };
  const { sites, findings } = await scanner(request);
  const withRelativePath = (entry) => ({ ...entry, file: relative(directory, entry.file) });
  return {
    sites: sites.filter(({ role }) => role !== "emit").map(withRelativePath),
    findings: findings.map(withRelativePath),
  };
}
