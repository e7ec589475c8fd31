import { beforeAll, describe, expect, test } from "vitest";
import { scanPython } from "../../src/impact/scanners/python/index.js";
import { scanRust } from "../../src/impact/scanners/rust/index.js";
import { scanTypescript } from "../../src/impact/scanners/typescript/index.js";
import { scanProject, unionSource } from "./scan-project.js";

/** Scans each row as one file of a project, and compares the form and the members of its sites with the row's list. */
function testRows(scanner, extension, rows, { header = "", files = {} } = {}) {
  let scan;
  beforeAll(async () => {
    const sources = Object.fromEntries(rows.map(([code], index) => [`row${index}.${extension}`, header + code]));
    scan = await scanProject(scanner, { ...files, ...sources });
  }, 60_000);
  test.each(rows.map((row, index) => [...row, index]))("%s", (_code, expected, index) => {
    const sites = scan.sites.filter(({ file }) => file === `row${index}.${extension}`);
    expect(scan.findings).toEqual([]);
    expect(sites.map(({ role, form, named }) => `${role}, ${form}: ${named.join(" ")}`)).toEqual(expected);
  });
}

const typescriptProject = {
  header: `import type { Notice } from "./union.js";
    declare const notice: Notice, notices: Notice[], text: string, raw: any, run: () => void;
    type Brand = string & { readonly brand: unique symbol };\n`,
  files: {
    "union.ts": unionSource,
    "caller.ts": `import show from "./row0.js"; import type { Notice } from "./union.js"; export const call = (notice: Notice) => show(notice.method);`,
  },
};

describe("a tag that flows into a wider type", () => {
  // One common word does not identify the union, so only the data flow can make this a site.
  const createSwitch = (value) => `switch (${value}) { case "warning": run(); }`;
  const show = `function show(name: string) { ${createSwitch("name")} }`;
  const traced = ["dispatch, switch with no default: warning"];
  testRows(
    scanTypescript,
    "ts",
    [
      [`export default ${show}`, traced],
      [`${show} show(notice.method);`, traced],
      [`${show} show(text);`, []],
      [`let name = notice.method; ${createSwitch("name")}`, traced],
      [`const row = { name: notice.method }; ${createSwitch("row.name")}`, traced],
      [`${show} show(notice.params.toString());`, []],
      [`${show} const relay = (count: number, name: string) => show(name); relay(1, String(notice.method));`, traced],
      [`${show} const { method: name } = notice; show(\`\${name}\`);`, traced],
      [`${show} let last = ""; last = notice.method as string; show(last);`, traced],
      [`${show} function getName(value: Notice): string { return value.method; } show(getName(notice));`, traced],
      [`${show} const copy = (value: string) => value; copy(notice.method); show(copy(text));`, []],
      [
        `${show} const names: string[] = notices.map((each) => each.method); names.forEach((name) => show(name));`,
        traced,
      ],
      [`${show} function loop(name: string) { loop(name); show(name); } loop(text);`, []],
      [`class View { ${show.replace("function ", "")} } new View().show(notice.method);`, traced],
      [
        `interface Sink { show(name: string): void } class View implements Sink { ${show.replace("function ", "")} }
      declare const sink: Sink; sink.show(notice.method);`,
        traced,
      ],
      [
        `class View { constructor(private name: string) {} show() { ${createSwitch("this.name")} } } new View(notice.method);`,
        traced,
      ],
      [
        `function listen(callback: (name: string) => void) { callback(notice.method); } listen((name) => { ${createSwitch("name")} });`,
        traced,
      ],
      [`function show({ name }: { name: string }) { ${createSwitch("name")} } show({ name: notice.method });`, traced],
      [`function show(value: { method: string }) { ${createSwitch("value.method")} } show(notice);`, traced],
      [
        `function show(value: any) { ${createSwitch("value.inner.method")} } declare const outer: { inner: Notice }; show(outer);`,
        traced,
      ],
      [
        `const toBrand = (value: string) => value as Brand; ${show.replace("string", "Brand")} show(toBrand(notice.method));`,
        traced,
      ],
      [show.replace("string", `Notice["method"] & { brand: true }`), traced],
      [
        `const isLoud = (name: string) => ["warning", "other"].includes(name); isLoud(notice.method);`,
        ["dispatch, list: warning other"],
      ],
      [
        `${show} if (notice.method !== "progress") show(notice.method);`,
        ["dispatch, switch with no default: warning progress", "test, comparison: progress"],
      ],
      [
        `${show} if (notice.method === "progress") show(notice.method);`,
        ["test, switch with no default: warning", "test, comparison: progress"],
      ],
    ],
    typescriptProject,
  );
});

describe("untyped dispatch in TypeScript", () => {
  testRows(
    scanTypescript,
    "ts",
    [
      [
        `switch (text) { case "warning": case "progress": run(); default: }`,
        ["dispatch, untyped switch with default: warning progress"],
      ],
      [
        `if (raw.kind === "warning") run(); else if (raw.kind === "progress") run();`,
        ["dispatch, untyped if-chain: warning progress"],
      ],
      [`if (JSON.parse(text).method === "warning") run();`, ["test, untyped comparison: warning"]],
      [
        `const table: Record<string, number> = { warning: 1, progress: 2 }; table[text];`,
        ["dispatch, untyped lookup table: warning progress"],
      ],
      [`raw.register({ warning: run, "turn/started"() {} });`, ["dispatch, untyped handler map: warning turn/started"]],
      [`["warning", "progress"].includes(raw.method);`, ["dispatch, untyped list: warning progress"]],
      [`const colors = { warning: "red", progress: "blue" };`, []],
      [`switch (text) { case "warning": case "error": case "info": run(); }`, []],
      [`switch (text) { case "warning": case "progress": case "title": case "footer": run(); }`, []],
      [`declare const level: "warning" | "progress"; switch (level) { case "warning": case "progress": run(); }`, []],
      [`if (raw.method === "GET") run();`, []],
    ],
    typescriptProject,
  );
});

describe("JavaScript that the compiler does not check", () => {
  const code = `/** @param {import("./union.js").Notice} notice */
    export const show = (notice) => ({ warning: 1, progress: 2 })[notice.method];`;
  testRows(scanTypescript, "js", [[code, ["dispatch, lookup table: warning progress"]]], {
    files: { "union.ts": unionSource },
  });
});

describe("untyped dispatch in Python", () => {
  testRows(scanPython, "py", [
    [
      `match raw["method"]:\n  case "warning" | "progress": pass\n  case _: pass\n`,
      ["dispatch, match with a wildcard: warning progress"],
    ],
    [
      `match raw:\n  case {"method": "warning", "level": "high"}: pass\n`,
      ["dispatch, match with no wildcard: warning"],
    ],
    [`if method == "warning": pass\nelif method in ("progress",): pass\n`, ["dispatch, if chain: warning progress"]],
    [`handlers = {"warning": warn, "progress": self.advance}\n`, ["dispatch, handler table: warning progress"]],
    [`if level == "warning": pass\nelif level == "error": pass\n`, []],
    [`if "warning" in method: pass\n`, []],
  ]);
});

describe("untyped dispatch in Rust", () => {
  testRows(scanRust, "rs", [
    [
      `fn show() { match name { "warning" | "progress" => log("x"), _ => {} } }`,
      ["dispatch, untyped match: warning progress"],
    ],
    [`fn show() { if raw["method"].as_str() == Some("warning") {} }`, ["test, untyped comparison: warning"]],
    [`fn show() { match level { "warning" => 1, "error" => 2, _ => 0 }; }`, []],
  ]);
});
