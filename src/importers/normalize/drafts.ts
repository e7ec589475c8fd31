import { isRecord } from "../../json-schema/json.js";

type Keywords = Record<string, unknown>;

/** The keywords of a schema in their 2020-12 form. */
interface UpgradedKeywords {
  keywords: Keywords;
  /** The original name of each renamed keyword, by its new name. */
  originalNames: ReadonlyMap<string, string>;
}

const changedKeywords = new Set(["additionalItems", "exclusiveMinimum", "exclusiveMaximum", "dependencies"]);
const exclusiveKeywords = new Map([
  ["minimum", "exclusiveMinimum"],
  ["maximum", "exclusiveMaximum"],
]);
const noRenames = new Map<string, string>();

/** Returns the draft that the `$schema` value `uri` names: its number or, from 2019, its year. */
export function parseDraft(uri: unknown): number | undefined {
  const match = typeof uri === "string" ? /json-schema\.org\/draft[-/](\d+)/.exec(uri) : null;
  return match ? Number(match[1]) : undefined;
}

/** Whether `draft` ignores the other keywords of a schema that has a `$ref`. */
export const isRefExclusive = (draft: number | undefined): boolean => draft !== undefined && draft <= 7;

function needsUpgrade(schema: Keywords): boolean {
  for (const keyword in schema) {
    if (keyword === "items" ? Array.isArray(schema[keyword]) : changedKeywords.has(keyword)) return true;
  }
  return false;
}

/** Converts the keywords of `schema` itself to JSON Schema 2020-12. Its subschemas are unchanged. */
export function upgradeKeywords(schema: Keywords): UpgradedKeywords {
  if (!needsUpgrade(schema)) return { keywords: schema, originalNames: noRenames };
  const keywords = { ...schema };
  const originalNames = new Map<string, string>();
  function renameKeyword(from: string, to: string, value = keywords[from]): void {
    delete keywords[from];
    if (value !== undefined) keywords[to] = value;
    originalNames.set(to, from);
  }

  if (Array.isArray(keywords["items"])) {
    renameKeyword("items", "prefixItems");
    renameKeyword("additionalItems", "items");
  }
  // `additionalItems` has no effect unless `items` is a list.
  delete keywords["additionalItems"];

  for (const [boundKeyword, exclusiveKeyword] of exclusiveKeywords) {
    const isExclusive = keywords[exclusiveKeyword];
    if (typeof isExclusive !== "boolean") continue;
    delete keywords[exclusiveKeyword];
    if (isExclusive) renameKeyword(boundKeyword, exclusiveKeyword);
  }

  if (isRecord(keywords["dependencies"])) {
    const allEntries = Object.entries(keywords["dependencies"]);
    delete keywords["dependencies"];
    for (const keyword of ["dependentRequired", "dependentSchemas"]) {
      const entries = allEntries.filter(([, value]) => Array.isArray(value) === (keyword === "dependentRequired"));
      if (entries.length === 0) continue;
      const dependencies = Object.fromEntries(entries);
      if (keyword in keywords) keywords["allOf"] = [keywords["allOf"] ?? [], { dependencies }].flat();
      else renameKeyword("dependencies", keyword, dependencies);
    }
  }
  return { keywords, originalNames };
}
