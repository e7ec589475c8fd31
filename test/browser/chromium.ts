import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";

const launchArgs = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
let browser: Browser | undefined;

function findChromium(): string {
  const candidates = (process.env["PATH"] ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env["CHROMIUM"] ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("The browser tests need `chromium` on PATH, or the path of one in CHROMIUM.");
  return executablePath;
}

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: launchArgs });
});
afterAll(() => browser?.close());

/** Opens `url`, and collects the errors and requests of the page. */
export async function openPage(url: string) {
  const page = await browser!.newPage();
  const errors: string[] = [];
  const requests: string[] = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}
