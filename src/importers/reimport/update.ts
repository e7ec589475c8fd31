import { compileDocument } from "../../compiler/compile.js";
import { Failure } from "../../diagnostics/failure.js";
import type { Finding } from "../../diagnostics/finding.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { isRecord, isSameJson } from "../../json-schema/json.js";
import { SourceDocument } from "../../source/document.js";
import { entrySections } from "../print.js";
import { toRawMap, type RawMap } from "../shorthands/long-form.js";
import { type Change, formatPath } from "./changes.js";
import { updateText } from "./update-text.js";
import { followSecrets } from "./follow-secrets.js";
import { mergeDefinitions } from "./merge.js";
import { hasCommentAt, parseLayout, type YamlLayout } from "./yaml-layout.js";

/** The result of merging an import into a definition. */
export interface Update {
  /** The definition before the merge. */
  previous: RawMap;
  text: string;
  changes: Change[];
  findings: Finding[];
  /** The number of errors in the definition after the merge. */
  errorCount: number;
  /** The types that the schema removed, and that remain only because the definition uses them. */
  retainedTypeNames: string[];
}

/** Merges `imported` into `document`, with `record` as the base, or returns the errors that prevent it. It does no I/O. */
export function updateDefinition(
  document: SourceDocument,
  record: RawMap | undefined,
  imported: RawMap,
): Update | { errors: Finding[] } {
  const { file } = document;
  const parsed = document.parse();
  if ("finding" in parsed) return { errors: [parsed.finding] };
  const ours = parsed.value;
  if (!isRecord(ours) || ours["format"] !== 1) {
    throw new Failure(
      `${file} already exists and is not a definition: it lacks "format: 1". Name another file with -o.`,
    );
  }
  const invalidSection = ["wire", ...entrySections].find((key) => !isRecord(ours[key] ?? {}));
  if (invalidSection) {
    const fix = "Correct it, and import again.";
    const finding = createFinding("invalid-value", [invalidSection], `"${invalidSection}" must be a map.`, { fix });
    return { errors: document.locate([finding]) };
  }

  let layout: YamlLayout | undefined;
  const getLayout = () => (layout ??= parseLayout(document.text));
  const hasComment = (path: readonly string[]) => hasCommentAt(getLayout(), path);
  const { merged, changes, retainedTypeNames } = mergeDefinitions(record, ours, imported, hasComment);
  const nameConflicts = record ? checkTypeNames(changes, record) : [];
  if (nameConflicts.length > 0) return { errors: document.locate(nameConflicts) };
  const { definition, findings: secretErrors } = followSecrets(
    { base: record, ours, theirs: imported, merged },
    changes,
  );
  if (secretErrors.length > 0) return { errors: document.locate(secretErrors) };

  const isChanged = !isSameJson(definition, ours);
  const updated = isChanged
    ? new SourceDocument(file, updateText(document.text, getLayout(), ours, definition))
    : document;
  if (isChanged && !isSameJson(updated.parse(), { value: definition })) {
    const fix = "Import into another file with -o, and copy the changes.";
    throw new Failure(`The YAML layout of ${file} cannot be edited safely, so nothing was written. ${fix}`);
  }

  // A new error is a warning here, since the import itself succeeded. `gen` reports it as an error.
  const errors = getErrors(updated);
  const previousErrors = isChanged && errors.length > 0 ? getErrors(document) : errors;
  const previousMessages = new Set(previousErrors.map(({ message }) => message));
  const newErrors = errors.filter(({ message }) => !previousMessages.has(message));
  const conflicts = changes.filter((change) => change.isConflict && (record || hasUserAnnotations(change)));
  const findings = [
    ...updated.locate(conflicts.map(createConflictFinding)),
    ...newErrors.map((error): Finding => ({ ...error, severity: "warning" })),
  ];
  return { previous: ours, text: updated.text, changes, findings, errorCount: errors.length, retainedTypeNames };
}

/** Reports each type of the user that a new type of the schema would overwrite, which would change all of its uses. */
function checkTypeNames(changes: readonly Change[], record: RawMap): UnresolvedFinding[] {
  const conflictingNames = changes.flatMap(({ path, isConflict }) =>
    isConflict && path[0] === "types" ? path[1]! : [],
  );
  const userTypeNames = conflictingNames.filter((name) => !Object.hasOwn(toRawMap(record["types"]), name));
  const fix = "Rename your type, or delete it to use the schema's. Then import again.";
  return [...new Set(userTypeNames)].map((name) => {
    const message = `The schema now has a type ${name}, which differs from yours.`;
    return createFinding("name-clash", { keyOf: ["types", name] }, message, { fix });
  });
}

const getErrors = (document: SourceDocument) =>
  compileDocument(document).findings.filter(({ severity }) => severity === "error");

/** Without a record, any value could be the user's. Only these annotations are likely enough to justify a warning. */
const hasUserAnnotations = ({ oldValue }: Change) =>
  /"(?:secret|experimental|examples|\$comment)":/.test(JSON.stringify(toRawMap(oldValue)));

function createConflictFinding({ kind, path, oldValue }: Change): UnresolvedFinding {
  const location = { keyOf: path };
  if (kind === "kept") {
    const message = `${formatPath(path)} is no longer imported. It is kept because it has your edits or comments.`;
    return createFinding("import-kept", location, message, { fix: "Delete it, unless you still need it." });
  }
  const message = `The schema ${kind} ${formatPath(path)}, where you had written ${JSON.stringify(oldValue)}.`;
  return createFinding("import-replaced", location, message, { fix: "Repeat your edit wherever it still applies." });
}
