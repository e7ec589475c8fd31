import { createHash } from "node:crypto";
import styles from "../../../templates/timeline/page.css?raw";
import script from "../../../templates/timeline/page.js?raw";
import type { PageView } from "./view.js";

const formatHashSource = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Returns the HTML of the page. Traffic is embedded only as JSON without `<`, and the policy allows no other script. */
export function formatPage(view: PageView): string {
  const policy = [
    "default-src 'none'",
    `script-src ${formatHashSource(script)}`,
    `style-src ${formatHashSource(styles)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Timeline</title>
<style>${styles}</style>
<body>
<noscript>This page needs JavaScript to draw its timeline.</noscript>
<script type="application/json" id="view">${JSON.stringify(view).replaceAll("<", "\\u003c")}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
