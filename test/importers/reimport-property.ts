import { expect, test } from "vitest";
import { type Update, updateDefinition } from "../../src/importers/reimport/update.js";
import { compileDocument } from "../../src/compiler/compile.js";
import { printDefinition } from "../../src/importers/print.js";
import { isSameJson } from "../../src/json-schema/json.js";
import { SourceDocument } from "../../src/source/document.js";
import { addRandomComments, addRandomMarks, styles, createVersions } from "./reimport-trial.js";
import { importValues } from "./support.js";

const createDocument = (text) => new SourceDocument("protocol.yaml", text);
const parseValue = (text) => createDocument(text).parse()["value"];
const update = (text, record, schema) => updateDefinition(createDocument(text), record, schema) as Update;

/** Returns the schema of each type in `names`, independent of its notation. */
function getCanonicalTypes(text, names) {
  const { program, findings } = compileDocument(createDocument(text));
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  return JSON.parse(JSON.stringify(names.map((name) => program.graph.schemas.get(name))), (key, value) => {
    if (key === "x-note") return undefined;
    if (value?.allOf?.length === 1 && Object.keys(value).length === 1) return value.allOf[0];
    const isSet = ["enum", "required", "oneOf", "anyOf"].includes(key) && Array.isArray(value);
    return isSet ? new Set(value) : value;
  });
}

/** Declares the tests that re-import `trialCount` generated protocols in each YAML style. */
export function registerReimportPropertyTests(trialCount) {
  test.each(Object.keys(styles))(
    "a definition saved with %s gets the new schemas, and keeps its edits and comments",
    async (style) => {
      for (let trial = 1; trial <= trialCount; trial++) {
        const seed = 7919 * trial + 104_729 * style.length;
        const [old, current] = createVersions(seed).map((schema) => importValues(schema).definition);
        const edited = addRandomMarks(old, seed);
        const saved = await styles[style](edited);
        const before = addRandomComments(saved, seed, (text) => isSameJson(parseValue(text), edited));
        expect(update(before, old, old).text).toBe(before);

        const { text, findings } = update(before, old, current);
        const names = Object.keys(current.types);
        expect(getCanonicalTypes(text, names)).toEqual(getCanonicalTypes(printDefinition(current), names));
        expect(new Set(text.match(/note\d+_/g))).toEqual(new Set(before.match(/note\d+_/g)));
        const shown = text + findings.map(({ message }) => message).join();
        expect(before.match(/mark\d+_/g).filter((mark) => !shown.includes(mark))).toEqual([]);
        expect(update(text, current, current).text).toBe(text);

        expect(parseValue(update(await styles[style](old), old, current).text)).toEqual(current);
      }
    },
  );
}
