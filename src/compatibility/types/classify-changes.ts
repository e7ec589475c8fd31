import type { BreakTarget } from "../../ir/program.js";
import type { Change, Witness } from "../change.js";
import { getBreakTarget, isSentBy, type MessagePart } from "../message-parts.js";
import { createChange, getBreakTargets } from "../verdict.js";
import { type VersionSide, versionSides } from "../version-pair.js";
import type { PartUse, Rejection, TypeChange } from "./compare-parts.js";

/** One target that a change breaks through one message part. */
interface BreakingEffect extends PartUse {
  target: BreakTarget;
}

interface RejectionEffect extends BreakingEffect {
  writer: VersionSide;
  rejection: Rejection;
}

/** A change has one witness, for the first of these targets that has one. */
const witnessPriority: readonly BreakTarget[] = ["old-client", "history", "old-server"];
/** The search for a witness ends at the first whose JSON is at most this long. */
const acceptableWitnessLength = 300;
const maxWitnessCount = 3;
const maxSearchedPartCount = 12;

/** Determines what each of `typeChanges` breaks, from which side writes the parts that reach it. */
export function classifyTypeChanges(typeChanges: readonly TypeChange[]): Change[] {
  const typeCounts = new Map<MessagePart, number>();
  const getTypeCount = ({ part }: PartUse) => typeCounts.getOrInsertComputed(part, countReachableTypes);
  return typeChanges.map((typeChange) => classifyTypeChange(typeChange, getTypeCount));
}

const countReachableTypes = ({ types }: MessagePart) => types.old?.graph.getReachableNames([types.old]).size ?? 0;

const isStable = ({ isExperimental }: PartUse) => !isExperimental;

const getTargets = (effects: readonly BreakingEffect[]) => effects.map(({ target }) => target);

const isRollback = ({ part, writer }: RejectionEffect) => part.group === "events" && writer === "new";

function classifyTypeChange(typeChange: TypeChange, getTypeCount: (use: PartUse) => number): Change {
  const { code, path, text, sourcePath, uses } = typeChange;
  const rejectionEffects = findRejectionEffects(typeChange);
  const semanticEffects = findSemanticEffects(typeChange);
  const effects = [...rejectionEffects, ...semanticEffects];
  const messages = [...new Set(uses.map(({ part }) => part.message))];
  const description = { code, path, text, sourcePath, messages, experimental: !uses.some(isStable) };
  const change = createChange(description, getTargets(effects.filter(isStable)), getTargets(effects));

  const stableRejections = rejectionEffects.filter(isStable);
  const directTargets = getTargets(stableRejections.filter((effect) => !isRollback(effect)));
  change.indirect = getBreakTargets(change).filter((target) => !directTargets.includes(target));
  const explanation = semanticEffects.find(isStable)?.explanation;
  if (explanation !== undefined) change.explanation = explanation;

  for (const target of witnessPriority) {
    const targetEffects = stableRejections.filter((effect) => effect.target === target);
    if (targetEffects.length === 0) continue;
    // A part that reaches few types tends to have short values.
    const witness = findShortWitness(targetEffects.toSorted((left, right) => getTypeCount(left) - getTypeCount(right)));
    if (witness) return { ...change, witness };
    change.undecided ||= !targetEffects.some(({ rejection }) => rejection.isCertain);
  }
  return change;
}

function findRejectionEffects({ uses, rejections }: TypeChange): RejectionEffect[] {
  return uses.flatMap(({ part, isExperimental }) =>
    versionSides.flatMap((writer) => {
      const rejection = rejections[writer];
      if (!rejection || (rejection.onlyFrom && !isSentBy(part, rejection.onlyFrom))) return [];
      const target = getBreakTarget(part, writer);
      return target ? [{ part, isExperimental, target, writer, rejection }] : [];
    }),
  );
}

function findSemanticEffects({ uses, semanticBreaks }: TypeChange): (BreakingEffect & { explanation: string })[] {
  return uses.flatMap(({ part, isExperimental }) =>
    semanticBreaks.flatMap(({ writer, explanation, appliesTo }) => {
      if (appliesTo && !appliesTo(part)) return [];
      const target = getBreakTarget(part, writer);
      return target ? [{ part, isExperimental, target, explanation }] : [];
    }),
  );
}

const getJsonLength = ({ value }: Witness) => JSON.stringify(value).length;

function findShortWitness(effects: readonly RejectionEffect[]): Witness | undefined {
  const witnesses: Witness[] = [];
  for (const { part, rejection, writer } of effects.slice(0, maxSearchedPartCount)) {
    const value = rejection.findWitness(part);
    if (value === undefined) continue;
    const witness = { message: part.message, part: part.name, value, validIn: writer };
    witnesses.push(witness);
    if (witnesses.length === maxWitnessCount || getJsonLength(witness) <= acceptableWitnessLength) break;
  }
  return witnesses.toSorted((left, right) => getJsonLength(left) - getJsonLength(right))[0];
}
