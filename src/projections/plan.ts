import { getChildLocation, getWordLocation, type SourceLocation } from "../diagnostics/source-location.js";
import {
  createFinding,
  type NodeLocation,
  toSourceLocation,
  type UnresolvedFinding,
} from "../diagnostics/unresolved-finding.js";
import { getProjectionTargets, type AutomaticProjection, type Message, type Program } from "../ir/program.js";
import type { Schema } from "../json-schema/schema.js";
import { collectCandidates, collectContextCandidates, findCandidates, planRead } from "./candidates.js";
import { planConversion, planLeaf } from "./convert.js";
import { planField } from "./objects.js";
import { checkDropEntries, checkSetKeys, checkUnusedFields } from "./findings.js";
import { getEmptyObjectType, Planner } from "./planner.js";
import { createConstantStep, type FieldStep, createObjectStep, createReadStep, type Step } from "./steps.js";

export { getFieldSources } from "./sources.js";

/** The steps that turn one event into one wire message. */
export interface Plan {
  to: Message;
  /** Builds the whole frame, including the envelope. */
  message: Step;
  /** The part of `message` that builds the input. */
  params: Step | undefined;
}

/** `plans` is empty unless the projection is automatic and has no errors. */
export interface PlanningResult {
  plans: Plan[];
  findings: UnresolvedFinding[];
}

const anyObjectSchema: Schema = { type: "object" };
const resultsByProgram = new WeakMap<Program, Map<Message, PlanningResult>>();

/** Plans and checks the projection of `event`, once for each program. */
export function planProjection(program: Program, event: Message): PlanningResult {
  const results = resultsByProgram.getOrInsertComputed(program, () => new Map());
  return results.getOrInsertComputed(event, () => planEvent(program, event));
}

function planEvent(program: Program, event: Message): PlanningResult {
  const { projection } = event;
  const targets = getProjectionTargets(program, event);
  // An unknown target is reported elsewhere, and without it the unused fields cannot be determined.
  if (projection?.kind !== "automatic" || targets.length === 0 || targets.length < projection.to.length) {
    return { plans: [], findings: [] };
  }
  const location = getChildLocation(event.source, "projection");
  const request = targets.find(({ kind }) => kind === "request");
  if (request) {
    const message = `${request.name} is a request, and an automatic projection cannot assign its id or await its response.`;
    const fix = `Write projection: { to: ${request.name}, manual: true }.`;
    const finding = createFinding("projection-type", getWordLocation(location, request.name), message, { fix });
    return { plans: [], findings: [finding] };
  }

  const planners = targets.map((target) => createPlanner(program, projection, target));
  const plans = planners.map((planner) => planMessage(planner, event, location));
  const findings = [
    ...planners.flatMap((planner) => planner.findings),
    ...checkSetKeys(planners, location),
    ...checkDropEntries(event.input ?? getEmptyObjectType(program.graph), projection.drop, location),
    ...checkUnusedFields(planners, event, location),
  ];
  const hasErrors = findings.some(({ options }) => options.severity !== "warning");
  return { plans: hasErrors ? [] : plans, findings };
}

/** Plans one wire message, even if the projection has errors. They are added to `planner.findings`, at `location`. */
export function planMessage(planner: Planner, event: Message, location: NodeLocation): Plan {
  const { layout } = planner.program.binding;
  const sourceLocation = toSourceLocation(location);
  const inputStep = planInput(planner, event, sourceLocation);
  const message = createObjectStep([
    ...Object.entries(layout.constants).map(([name, value]) => ({ name, step: createConstantStep(value) })),
    { name: layout.name, step: createConstantStep(planner.target.name) },
    ...(inputStep ? [{ name: layout.input, step: inputStep }] : []),
    ...planEnvelope(planner, sourceLocation),
  ]);
  return { to: planner.target, message, params: inputStep };
}

function planInput(planner: Planner, event: Message, location: SourceLocation): Step | undefined {
  const { graph } = planner;
  const { input, isInputRequired } = planner.target;
  const declaredPayload = event.input ?? getEmptyObjectType(graph);
  // The fields of a payload are siblings of the event's tag, so an `unknown` payload is still an object.
  const payload = declaredPayload.target.kind === "any" ? graph.getReference(anyObjectSchema) : declaredPayload;
  if (input && input.target.kind !== "null") {
    const site = { sourcePath: ["payload"], wirePath: [], location, isTopLevel: true };
    return createReadStep("payload", [], planConversion(planner, payload, input, site));
  }
  // This records the payload's fields, so that they are reported as unused.
  collectCandidates(planner, { type: payload, sourcePath: ["payload"], root: "payload", path: [] });
  return input && isInputRequired ? createConstantStep(null) : undefined;
}

function planEnvelope(planner: Planner, location: SourceLocation): FieldStep[] {
  const envelope = planner.program.binding.envelope.target;
  if (envelope.kind !== "object") return [];
  return [...envelope.fields.values()].flatMap((field) => {
    const { name } = field;
    const site = { sourcePath: ["context"], wirePath: [name], location };
    const [candidate] = findCandidates(name, [collectContextCandidates(planner)]);
    if (candidate) return { name, step: planRead(planner, candidate, field, site) };
    if (field.required) {
      const message = `The envelope member "${name}" is required and has no source`;
      planner.report("projection-unsourced", site, message, { fix: `Add ${name} to context.` });
    }
    return [];
  });
}

/** Creates the planner for the projection of one event to `target`. */
export const createPlanner = (program: Program, projection: AutomaticProjection, target: Message): Planner =>
  new Planner(program, projection, target, { planConversion, planLeaf, planField });
