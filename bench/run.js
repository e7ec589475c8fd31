import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";

const resolveUrl = (path) => new URL(path, import.meta.url);
const suites = readdirSync(resolveUrl("suites")).map((file) => file.replace(/\.js$/, ""));
const { positionals } = parseArgs({ allowPositionals: true });
const unknown = positionals.filter((name) => !suites.includes(name));
if (unknown.length > 0) throw new Error(`No suite is named ${unknown.join(", ")}. There are: ${suites.join(", ")}.`);

const peers = Object.keys(JSON.parse(readFileSync(resolveUrl("package.json"), "utf8")).devDependencies);
if (!peers.every((name) => existsSync(resolveUrl(`node_modules/${name}`)))) {
  execSync("npm ci --no-audit --no-fund --loglevel error", { cwd: resolveUrl("."), stdio: "inherit" });
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : suites) {
  try {
    const { default: run, missingRequirement } = await import(`./suites/${name}.js`);
    if (!missingRequirement) await run();
    else if (positionals.length > 0) throw new Error(`It needs ${missingRequirement}.`);
    else console.log(`\n${name} is skipped. It needs ${missingRequirement}.`);
  } catch (error) {
    console.error(`\n${name} could not run: ${error.message}`);
    process.exitCode = 1;
  }
}
