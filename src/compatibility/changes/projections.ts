import { type EventDefinition, getProjectionTargets, type Message, type Program } from "../../ir/program.js";
import type { Change } from "../change.js";
import type { MessagePair } from "../message-pairs.js";
import { createChange } from "../verdict.js";
import type { VersionPair } from "../version-pair.js";
import { compareProjectedFields, type ProjectionVersion } from "./projected-fields.js";

/** Returns the operations and fields that are still declared but no longer sent, which comparing types cannot detect. */
export function findProjectionChanges(programs: VersionPair<Program>, pairs: readonly MessagePair[]): Change[] {
  const newMessages = new Map(pairs.map((pair) => [pair.old, pair.new]));
  const addedEvents = pairs.flatMap((pair) => (!pair.old && pair.new?.kind === "event" ? pair.new : []));
  const changes: Change[] = [];
  for (const oldEvent of pairs.map((pair) => pair.old)) {
    if (oldEvent?.kind !== "event") continue;
    const newEvent = newMessages.get(oldEvent) as EventDefinition | undefined;
    for (const oldTarget of getProjectionTargets(programs.old, oldEvent)) {
      const newTarget = newMessages.get(oldTarget);
      if (!newTarget || newTarget.kind === "event") continue;
      // An added event may replace a removed one.
      const candidates = newEvent ? [newEvent] : addedEvents;
      const sourceEvents = candidates.filter((event) => canProjectTo(programs.new, event, newTarget));
      if (sourceEvents.length === 0)
        changes.push(createRemoval(oldEvent, newEvent, { old: oldTarget, new: newTarget }));

      const oldVersion = findAutomaticProjection(programs.old, oldEvent, oldTarget);
      for (const event of sourceEvents) {
        const newVersion = findAutomaticProjection(programs.new, event, newTarget);
        if (oldVersion && newVersion) changes.push(...findFieldChanges({ old: oldVersion, new: newVersion }));
      }
    }
  }
  return changes;
}

function canProjectTo(program: Program, event: Message, target: Message): boolean {
  const isUndecided = (event.projection?.kind ?? "todo") === "todo";
  return isUndecided || getProjectionTargets(program, event).some((operation) => operation === target);
}

function findAutomaticProjection(
  program: Program,
  event: ProjectionVersion["event"],
  target: ProjectionVersion["target"],
): ProjectionVersion | undefined {
  const { projection } = event;
  return projection?.kind === "automatic" ? { program, event, projection, target } : undefined;
}

function createRemoval(oldEvent: Message, newEvent: Message | undefined, targets: VersionPair<Message>): Change {
  const eventName = (newEvent ?? oldEvent).name;
  const description = {
    code: "projection-removed",
    path: eventName,
    text: `No longer sent as ${targets.new.name}.`,
    sourcePath: newEvent ? [...newEvent.source.path, "projection"] : targets.new.source.path,
    messages: [...new Set([eventName, targets.new.name])],
    experimental: oldEvent.experimental || targets.old.experimental,
  };
  return createChange(description, ["old-client"]);
}

function findFieldChanges(versions: VersionPair<ProjectionVersion>): Change[] {
  const { event, target } = versions.new;
  const wasExperimental = versions.old.event.experimental || versions.old.target.experimental;
  return compareProjectedFields(versions).map(({ wirePath, sources, isExperimental }) => {
    const description = {
      code: sources ? "projection-source-changed" : "projection-field-removed",
      path: event.name,
      text: sources
        ? `The source of ${wirePath} in ${target.name} was ${sources.old} and is ${sources.new}.`
        : `No longer sends ${wirePath} in ${target.name}.`,
      sourcePath: [...event.source.path, "projection"],
      messages: [...new Set([event.name, target.name])],
      experimental: isExperimental || wasExperimental,
    };
    return createChange(description, ["old-client"]);
  });
}
