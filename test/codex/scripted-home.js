import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";

/** Returns why a Codex with this environment could reach a real model or account, or `undefined` if it cannot. */
export function findHomeError({ CODEX_HOME: home }) {
  if (!home) return "CODEX_HOME is not set";
  const file = join(home, "config.toml");
  if (!existsSync(file)) return `${file} does not exist`;
  if (existsSync(join(home, "auth.json"))) return `${home} is signed in to an account`;
  const config = parse(readFileSync(file, "utf8"));
  if (config.model_provider !== "scripted" || config.profile) return `${file} does not choose the provider "scripted"`;
  const url = config.model_providers?.scripted?.base_url;
  return URL.canParse(url) && new URL(url).hostname === "127.0.0.1" ? undefined : "the model is not on 127.0.0.1";
}

/** Vitest's global setup. It stops the run unless the Codex home is isolated. */
export function setup() {
  const reason = findHomeError(process.env);
  if (reason) throw new Error(`These tests need a Codex home with a scripted model on loopback, but ${reason}.`);
}
