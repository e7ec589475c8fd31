import { planProjection, getFieldSources } from "../../projections/plan.js";
import { getManualFunctionName } from "../../projections/manual.js";
import { getEvents, type Message, getMessages, getPartTypes, type Persistence } from "../../ir/program.js";
import { type Projection, type Program, getProjectionTargets } from "../../ir/program.js";
import { getRouteKey } from "../../ir/routes.js";
import type { Variant } from "../impact.js";

/** The projection and persistence of an event, as the JSON report gives them. */
export interface EventAnswer {
  name: string;
  description: string | undefined;
  projection: Projection["kind"];
  to: { name: string; fields: { field: string; source: string }[] }[];
  dropped: readonly string[];
  persistence: Persistence;
  manual: { projection?: string; persistence?: string };
}

/** The sender and routing of a wire message, as the JSON report gives them. */
export interface WireAnswer {
  name: string;
  description: string | undefined;
  from: "client" | "server";
  route: "global" | "todo" | { scope: string; key: string; optional: boolean };
  tags: string[];
}

/** The projection, persistence and routing of a group of variants. */
export interface Answers {
  events: EventAnswer[];
  messages: WireAnswer[];
}

/** The events and wire messages of a group, including both ends of each projection. */
export interface MessageFlow {
  program: Program;
  events: Message[];
  messages: Message[];
}

/** Returns the flow of `variants`, or undefined if none is a message of a definition. */
export function getMessageFlow(variants: readonly Variant[]): MessageFlow | undefined {
  const known = variants.filter(({ program, message }) => program && message);
  const program = (known.find(({ change }) => change !== "removed") ?? known[0])?.program;
  if (!program) return undefined;
  const flowMessages = known.filter((variant) => variant.program === program).map((variant) => variant.message!);
  const events = flowMessages.filter(({ kind }) => kind === "event");
  const wire = flowMessages.filter(({ kind }) => kind !== "event");
  const sources = getEvents(program).filter((event) =>
    getProjectionTargets(program, event).some((to) => wire.includes(to)),
  );
  return {
    program,
    events: events.length > 0 ? events : sources,
    messages: [...new Set([...events.flatMap((event) => getProjectionTargets(program, event)), ...wire])],
  };
}

/** Describes the events and wire messages of a flow. */
export const createAnswers = ({ program, events, messages }: MessageFlow): Answers => ({
  events: events.map((event) => createEventAnswer(program, event)),
  messages: messages.map((message) => createWireAnswer(program, message)),
});

function createEventAnswer(program: Program, event: Message): EventAnswer {
  const { name, description, projection, persistence = "todo" } = event;
  const { plans } = planProjection(program, event);
  return {
    name,
    description,
    projection: projection?.kind ?? "todo",
    to: getProjectionTargets(program, event).map((target) => ({
      name: target.name,
      fields: plans.filter((plan) => plan.to === target).flatMap(getFieldSources),
    })),
    dropped: projection?.kind === "automatic" ? projection.drop : [],
    persistence,
    manual: {
      ...(projection?.kind === "manual" && { projection: getManualFunctionName("projection", event) }),
      ...(persistence === "manual" && { persistence: getManualFunctionName("persistence", event) }),
    },
  };
}

function createWireAnswer(program: Program, message: Message): WireAnswer {
  const { name, description, sender, scope, tags } = message;
  const key = getRouteKey(program, message);
  const scoped = key && { scope: key.scope, key: key.path.join("."), optional: key.optional };
  const route = scoped ?? (scope?.kind === "todo" ? "todo" : "global");
  return { name, description, from: sender, route, tags };
}

const reachableTypeCache = new WeakMap<Message, Set<string>>();

/** Returns the messages that can contain a member of a nested union. */
export function findCarrierMessages({ program, message, union }: Variant): Message[] {
  if (!program || message) return [];
  const getReachableNames = (carrier: Message) => program.graph.getReachableNames(getPartTypes(carrier));
  return getMessages(program).filter((carrier) =>
    reachableTypeCache.getOrInsertComputed(carrier, getReachableNames).has(union),
  );
}
