import { computeCatalogDigest, getCatalogMessages, haveSameMessages, isCatalogDigest } from "../../catalogs/digest.js";
import { getChildLocation, getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { findClosestName, formatCount } from "../../diagnostics/format-text.js";
import { getMessages } from "../../ir/program.js";
import { getSettingLocation, type Rule } from "./rule.js";

/** Reports each unknown `catalog`, which would leave its message unpinned. */
export const checkCatalogNames: Rule = (program) =>
  getMessages(program).flatMap(({ source, catalog }) => {
    if (catalog === undefined || program.catalogs.has(catalog)) return [];
    const options = { fix: "Declare it under catalogs.", nearest: findClosestName(catalog, program.catalogs.keys()) };
    return createFinding(
      "unknown-catalog",
      getChildLocation(source, "catalog"),
      `There is no catalog "${catalog}".`,
      options,
    );
  });

/** Reports each frozen catalog whose digest differs. Only `check` fails on it, so that `diff` can still show the change. */
export const checkFrozenCatalogs: Rule = (program) =>
  [...program.catalogs].flatMap(([name, { frozen }]) => {
    if (frozen === undefined) return [];
    const digest = computeCatalogDigest(program, name);
    if (frozen === digest) return [];
    const location = getSettingLocation(program, "catalogs", name, "frozen");
    const messageCount = formatCount(getCatalogMessages(program, name).length, "message");
    if (!frozen || frozen === "todo") {
      const message = `The catalog "${name}" is not pinned yet. With its ${messageCount}, its digest is ${digest}.`;
      return createFinding("todo", frozen ? location : getKeyLocation(location), message, {
        fix: `Write frozen: ${digest}`,
      });
    }
    if (!isCatalogDigest(frozen)) {
      const message = `The catalog "${name}" is pinned to an unknown kind of digest.`;
      const fix = `If a later release wrote it, upgrade. To pin the catalog as it is now, write frozen: ${digest}`;
      return createFinding("catalog-changed", location, message, { fix });
    }
    const change = haveSameMessages(frozen, digest)
      ? "one of its messages, or a type they reach, has changed"
      : `a message was added, removed or renamed. It now has ${messageCount}`;
    const fix = `Find the change with protocol diff HEAD, and undo it. If it is intended, write frozen: ${digest}`;
    return createFinding("catalog-changed", location, `The catalog "${name}" is frozen, but ${change}.`, { fix });
  });
