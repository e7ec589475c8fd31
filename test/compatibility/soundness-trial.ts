import { expect } from "vitest";
import type { Change } from "../../src/compatibility/change.js";
import { diffPrograms } from "../../src/compatibility/diff.js";
import { getOtherSide } from "../../src/compatibility/version-pair.js";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { visitChildren } from "../../src/json-schema/schema.js";
import { createRandom } from "../support/random.js";
import { applyEdit, createEdits } from "./soundness-edits.js";
import { createOracle } from "./soundness-oracle.js";
import { createValueGenerator } from "./soundness-writer.js";
import { findTypeChanges, resolveProgram } from "./support.js";

const messagesPerVerdict = 30;
/** A rare kind of edit gets several attempts at finding a schema that it applies to. */
const maxEditAttempts = 6;

/** Each message part that `Root` can be, with the pairing in which the old version writes it. */
const rootPositions = [
  { group: "clientRequests", part: "params", oldWritesIn: "old-client" },
  { group: "clientRequests", part: "result", oldWritesIn: "old-server" },
  { group: "clientNotifications", part: "params", oldWritesIn: "old-client" },
  { group: "serverNotifications", part: "params", oldWritesIn: "old-server" },
  { group: "serverRequests", part: "params", oldWritesIn: "old-server" },
  { group: "serverRequests", part: "result", oldWritesIn: "old-client" },
] as const;

function createVersion(types, editedSchema, { group, part }) {
  const { program, findings } = resolveProgram({ format: 1, name: "t", types, [group]: { m: { [part]: "Root" } } });
  if (findings.length > 0) return undefined;
  const canRead = createOracle(program.graph, "reader");
  const canWrite = createOracle(program.graph, "writer");
  return { types, editedSchema, program, canRead, canWrite };
}

function removeUnreachableTypes(types) {
  const graph = new TypeGraph(new Map(Object.entries(types)));
  const names = graph.getReachableNames([graph.getDeclaration("Root")]).add("Root");
  return Object.fromEntries([...names].map((name) => [name, types[name]]));
}

/** Returns every schema in `types`, with the name of the type that contains it as `owner`. */
export function listSchemaLocations(types) {
  const locations: object[] = [];
  function visitSchema(owner, schema) {
    if (typeof schema === "boolean") return;
    locations.push({ owner, schema });
    visitChildren(schema, (child) => visitSchema(owner, child));
  }
  for (const [owner, schema] of Object.entries(types)) visitSchema(owner, schema);
  return locations;
}

/** Omits indirect breaks: the oracle checks validity only, so a semantic break must not account for a rejected value. */
export const getRejectingPairings = ({ breaks, indirect }: Pick<Change, "breaks" | "indirect">) =>
  breaks.filter((pairing) => !indirect?.includes(pairing));

const isWitness = (versions, writer, value) =>
  versions[writer].canRead(value) && !versions[getOtherSide(writer)].canRead(value);

/** Applies each kind of edit in turn to the types from `createTypes`, and checks every verdict against the oracle. */
export function runTrials(seed: number, editCount: number, createTypes) {
  const random = createRandom(seed);
  const { wire: wireEdits, wording: wordingEdits } = createEdits(random);
  const edits = Object.entries({ ...wireEdits, ...wordingEdits });
  const counts = { edits: 0, safeVerdicts: 0, messages: 0, witnessedVerdicts: 0, undecidedVerdicts: 0 };
  const unusedKinds = new Set(edits.map(([kind]) => kind));
  const verdicts = new Set<string>();
  const errors: string[] = [];

  function checkSafeVerdict(versions, side, reportError) {
    const writer = versions[side];
    const generateValue = createValueGenerator(writer.types, writer.editedSchema, random);
    const values = Array.from({ length: messagesPerVerdict }, generateValue);
    // Under `not`, closing an open enum accepts more values, so the writer's own reader must accept them too.
    const messages = values.filter((value) => writer.canWrite(value) && writer.canRead(value));
    const rejected = messages.find((value) => !versions[getOtherSide(side)].canRead(value));
    if (rejected !== undefined) reportError(`reported as safe, but ${side} writes`, rejected);
    counts.safeVerdicts++;
    counts.messages += messages.length;
  }

  /** A change has one witness, although it may break both pairings. */
  function checkOtherWitness(versions, side, reportError) {
    const witness = findTypeChanges(versions.old.program, versions.new.program)
      .map(({ rejections, uses }) => rejections[side]?.findWitness(uses[0].part))
      .find((value) => value !== undefined);
    if (witness === undefined) counts.undecidedVerdicts++;
    else if (isWitness(versions, side, witness)) counts.witnessedVerdicts++;
    else reportError(`false witness from ${side}`, witness);
  }

  function checkChanges(changes, versions, position, reportError) {
    for (const change of changes) {
      const { witness } = change;
      if (witness && !isWitness(versions, witness.validIn, witness.value)) reportError("false witness", witness);
      if (getRejectingPairings(change).length > 0 && !witness && !change.undecided) reportError("no witness", change);
      if (change.indirect?.length && !change.explanation) reportError("no explanation", change);
    }
    for (const pairing of ["old-client", "old-server"] as const) {
      const side = pairing === position.oldWritesIn ? "old" : "new";
      const breaks = changes.filter((change) => getRejectingPairings(change).includes(pairing));
      verdicts.add(`${pairing} ${breaks.length > 0 ? "breaks" : "safe"}`);
      if (breaks.length === 0) checkSafeVerdict(versions, side, reportError);
      else if (breaks.some(({ witness }) => witness?.validIn === side)) counts.witnessedVerdicts++;
      else checkOtherWitness(versions, side, reportError);
    }
  }

  function tryEdit(edit) {
    for (let attempt = 0; attempt < maxEditAttempts; attempt++) {
      const types = removeUnreachableTypes(createTypes(random));
      for (const location of random.shuffle(listSchemaLocations(types))) {
        const edited = applyEdit(types, location, edit);
        if (edited) return { original: { types, editedSchema: location.schema }, edited };
      }
    }
    return undefined;
  }

  for (let index = 0; counts.edits < editCount; index++) {
    const [kind, edit] = edits[index % edits.length];
    const trial = tryEdit(edit);
    const position = random.pick(rootPositions);
    if (!trial) continue;
    const loadVersion = ({ types, editedSchema }) => createVersion(types, editedSchema, position);
    const versions = { old: loadVersion(trial.original), new: loadVersion(trial.edited) };
    if (!versions.old || !versions.new) continue;
    const reportError = (message, detail) => {
      const context = { detail, ...trial.original, newSchema: trial.edited.editedSchema };
      errors.push(`${kind}: ${message} ${JSON.stringify(context)}`);
    };

    const changes = diffPrograms(versions.old.program, versions.new.program);
    if (kind in wireEdits) checkChanges(changes, versions, position, reportError);
    else if (changes.length > 0) reportError("not a wire change", changes);
    const selfChanges = diffPrograms(versions.new.program, loadVersion(trial.edited)!.program);
    if (selfChanges.length > 0) reportError("differs from itself", selfChanges);
    unusedKinds.delete(kind);
    counts.edits++;
  }
  return { counts, errors, verdicts: [...verdicts].toSorted(), unusedKinds: [...unusedKinds] };
}

/** Expects that no verdict was wrong, and that the trials were varied enough to expose a wrong one. */
export function expectSound(result: ReturnType<typeof runTrials>, maxUndecidedRatio: number) {
  const { edits, safeVerdicts, witnessedVerdicts, undecidedVerdicts, messages } = result.counts;
  expect(result.errors.toSorted((left, right) => left.length - right.length).slice(0, 5)).toEqual([]);
  expect(result.unusedKinds).toEqual([]);
  expect(result.verdicts).toEqual(["old-client breaks", "old-client safe", "old-server breaks", "old-server safe"]);
  expect(safeVerdicts).toBeGreaterThan(edits / 3);
  expect(witnessedVerdicts).toBeGreaterThan(edits / 4);
  expect(messages / safeVerdicts).toBeGreaterThan(messagesPerVerdict / 4);
  expect(undecidedVerdicts / (undecidedVerdicts + witnessedVerdicts)).toBeLessThan(maxUndecidedRatio);
}
