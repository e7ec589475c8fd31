import { computeCatalogDigest, computeMessagesDigest } from "../../catalogs/digest.js";
import type { Message, Program } from "../../ir/program.js";
import { isSameJson } from "../../json-schema/json.js";
import type { Change } from "../change.js";
import { mapSides, type VersionPair } from "../version-pair.js";
import { createMessageChange } from "./messages.js";

const digestedSettings = ["scope", "persistence", "projection", "wait"] as const;

/**
 * Returns the edits that change a catalog's digest and are missing from `reportedChanges`: a message that joins or
 * leaves the catalog, and an edit that breaks nothing, such as deciding a `todo`.
 */
export function findCatalogChanges(
  programs: VersionPair<Program>,
  pairs: readonly VersionPair<Message>[],
  reportedChanges: readonly Change[],
): Change[] {
  const reportedMessages = new Set(reportedChanges.flatMap(({ messages }) => messages));
  const isChangedByCatalog = new Map<string, boolean>();
  const hasDigestChanged = (catalog: string) =>
    computeCatalogDigest(programs.old, catalog) !== computeCatalogDigest(programs.new, catalog);

  return pairs.flatMap((pair) => {
    const { catalog, name } = pair.new;
    if (pair.old.catalog !== catalog) {
      const text = `Its catalog was ${pair.old.catalog ?? "absent"} and is ${catalog ?? "absent"}.`;
      return createMessageChange(pair, { code: "catalog-membership-changed", text });
    }
    if (catalog === undefined || reportedMessages.has(name)) return [];
    if (!isChangedByCatalog.getOrInsertComputed(catalog, hasDigestChanged)) return [];
    const digests = mapSides((side) => computeMessagesDigest(programs[side], [pair[side]]));
    if (digests.old === digests.new) return [];
    const editedKey = digestedSettings.find((key) => !isSameJson(pair.old[key], pair.new[key])) ?? "schema";
    const text = `An edit to its ${editedKey} changes the digest of catalog ${catalog}.`;
    return createMessageChange(pair, { code: "catalog-digest-changed", text });
  });
}
