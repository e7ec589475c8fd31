import { hash } from "node:crypto";

/** Returns the SHA-256 digest of a string or a buffer, or of the JSON of any other `value`. */
export function computeDigest(value: unknown): string {
  const data = typeof value === "string" || value instanceof Buffer ? value : JSON.stringify(value);
  return hash("sha256", data, "base64url");
}
