// Finds credentials by their own syntax. Each repetition is bounded, or is consumed by the match that it is part of.
import { matchAt, type Span } from "./span.js";

/** Token prefixes, for the formats that secretlint lacks, and for tokens of another length than it expects. */
const tokenPrefix = String.raw`(?<![A-Za-z\d_-])(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|npm_|pypi-|hf_|gsk_|xai-|AIza|GOCSPX-|ya29\.|dop_v1_|dckr_pat_|lin_api_|shpat_|tskey-|AGE-SECRET-KEY-)`;

/** In each pattern, the first group is the credential. */
const credentialPatterns = [
  // The password in a URL. It may contain "@" or "/", but "host:80/" is a port.
  /:\/\/[^\s:/"'?#]{0,256}:(?!\$\{|\$[A-Z_]+@|<\w+>@)([^\s/"]{1,512}|(?!\d+\/)[^\s@"']{1,128})@(?=[\w[/%-]|$)/dg,
  // A token as the user of a URL
  /:\/\/(?=[^\s@]{0,512}\d)([\w%~-]{16,512})(?::|:x-oauth-basic)?@/dg,
  // The password in a Go MySQL data source name
  /\w:([^\s:"']{1,128})@(?:tcp|unix)\(/dg,
  /\bcurl\s[^\n]{0,300}?(?<=\s)(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:(?!\$)([^\s"']+)/dg,
  /\b(?:(?:mysql\w{0,8}|mariadb)\s[^\n]{0,300}?(?<=\s)-p|sshpass -p ?|(?:docker|podman) login\s[^\n]{0,300}?(?<=\s)-p |redis-cli\s[^\n]{0,300}?(?<=\s)-a )["']?(?!\$)([^\s"']+)/dg,
  /\b[Bb]earer (?=[\w.~+/-]{0,100}\d|[\w.~+/-]{24})([\w.~+/-]{8,}=*)/dg,
  new RegExp(String.raw`(${tokenPrefix}(?=[\w-]{0,100}[A-Z\d]|[\w-]{0,20}[a-z]{20})[\w-]{16,})`, "dg"),
  /(?<![A-Za-z\d])((?:AKIA|ASIA)[A-Z\d]{16})(?![A-Za-z\d])/dg,
  // A JSON Web Token
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]*\.[\w.-]*[\w-])/dg,
];

/** The start of a credential at the end of a stream's text, which the next delta may complete. */
const incompletePatterns = [
  /:\/\/[^\s:/"'?#[]{0,256}:(?!\d{1,5}$)([^\s/"'@]{1,128})$/dg,
  new RegExp(String.raw`${tokenPrefix}([\w-]{1,200})$`, "dg"),
  /(?<![\w-])(?:eyJ|AKIA)([\w.-]{1,4000})$/dg,
  /(?<![Tt]he |[Aa] )\bBearer ([\w.~+/-]{1,24})$/dg,
];

/** Returns the spans of passwords in URLs and commands, and of tokens with a known prefix. */
export const findPatternMatches = (text: string): Span[] => findGroups(credentialPatterns, text);

/** Returns the span of what may be the first part of a credential, at the end of `text`. */
export const findIncompleteCredentials = (text: string): Span[] => findGroups(incompletePatterns, text);

function findGroups(patterns: readonly RegExp[], text: string): Span[] {
  const spans: Span[] = [];
  for (const pattern of patterns) {
    for (let match; (match = pattern.exec(text));) {
      const [start, end] = match.indices![1]!;
      spans.push({ start, end });
    }
  }
  return spans;
}

/** Matches the first line of a PEM block that holds a private key. */
export const privateKeyHeaderPattern = /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;

/** Returns the spans of the bodies of private keys. A body with no END line extends over the base64 text. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("-----BEGIN ")) return [];
  const spans: Span[] = [];
  for (const { 0: header, index } of text.matchAll(new RegExp(privateKeyHeaderPattern, "g"))) {
    const bodyStart = index + header.length;
    const footerStart = text.indexOf("-----", bodyStart);
    const section = text.slice(bodyStart, footerStart === -1 ? undefined : footerStart);
    const hasFooter = footerStart !== -1 && text.startsWith("-----END", footerStart);
    const body = hasFooter ? section : matchAt(/\\?[\r\nn][\w+/=\s\\:,-]*/y, section, 0);
    if (!/(?<!\\)[A-Za-z\d+/]/.test(body)) continue;
    const start = bodyStart + body.length - body.trimStart().length;
    spans.push({ start, end: bodyStart + (hasFooter ? body.trimEnd() : body).length });
  }
  return spans;
}
