import { type Code, codes } from "../codes.js";
import type { Finding } from "../finding.js";
import { formatFullMessage, type Report } from "../report.js";

/** SARIF 2.1.0, with every property that GitHub code scanning requires. */
export function formatSarif({ findings }: Report): string {
  const rules = [...new Set(findings.map((finding) => finding.code))].map(createRule);
  const getFingerprint = createFingerprinter();
  const results = findings.map((finding) => ({
    ruleId: finding.code,
    level: finding.severity,
    message: { text: formatFullMessage(finding) },
    locations: [{ physicalLocation: createPhysicalLocation(finding) }],
    partialFingerprints: { primaryLocationLineHash: getFingerprint(finding) },
  }));
  const runs = [{ tool: { driver: { name: "protocol", rules } }, results }];
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return JSON.stringify({ $schema, version: "2.1.0", runs }, undefined, 2);
}

/** A code that is not built in is the name of a promise. */
function createRule(id: string) {
  const isBuiltIn = Object.hasOwn(codes, id);
  const text = isBuiltIn ? codes[id as Code][1] : `The promise ${id} is broken.`;
  const page = isBuiltIn ? "findings.md" : "promises.md";
  const help = { text: `${text} See docs/reference/${page} in the protocol-compiler package.` };
  return { id, shortDescription: { text }, fullDescription: { text }, help };
}

function createPhysicalLocation({ file, line, column, endColumn = column + 1 }: Finding) {
  return {
    artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
    region: { startLine: line, startColumn: column, endLine: line, endColumn },
  };
}

/** GitHub matches alerts across commits by fingerprint, so it omits the line number. Equal findings are numbered. */
function createFingerprinter(): (finding: Finding) => string {
  // Loaded late, since only this format needs it.
  const { hash } = process.getBuiltinModule("node:crypto");
  const countsByDigest = new Map<string, number>();
  return ({ code, file, message }) => {
    const digest = hash("sha256", JSON.stringify([code, file, message])).slice(0, 16);
    const count = (countsByDigest.get(digest) ?? 0) + 1;
    countsByDigest.set(digest, count);
    return `${digest}:${count}`;
  };
}
