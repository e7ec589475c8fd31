// The code around the functions that the user writes for `manual` projections and persistence.

import { type EventDefinition, getEvents, type Program } from "../../ir/program.js";
import type { ManualFunction } from "../../projections/manual.js";
import { emitDocComment, emitSwitchCase, quote } from "./syntax.js";

/** The generated interface that declares each kind of manual function. */
export const manualTypeNames = { projection: "ManualProjections", persistence: "ManualPersistence" } as const;

/** Stubs in users' files are recognized by this text, so it must not change. */
const stubMessage = "Not written yet";

/** Whether `statement` is the `throw` that `emitStub` writes. */
export const isStubStatement = (statement: string): boolean =>
  statement.startsWith("throw") && statement.includes(stubMessage);

/** Emits a manual function that throws. `type` is the name of its interface in the user's file. */
export function emitStub({ kind, name, event }: ManualFunction, type: string): string {
  const targets = event.projection?.to.join(" or ") || "wire messages";
  const description =
    kind === "projection" ? `Turns ${event.name} into ${targets}.` : `Whether this ${event.name} is stored.`;
  const parameters = kind === "projection" ? "_event, _context" : "_msg";
  return `${emitDocComment({ description })}export const ${name}: ${type}[${quote(name)}] = (${parameters}) => {
  throw new Error(${quote(`${stubMessage}: ${name}`)});
};
`;
}

/** Emits the interface of the manual functions of one `kind`. `members` are their property signatures. */
export function emitManualInterface(kind: ManualFunction["kind"], members: readonly string[]): string {
  const comment = emitDocComment({
    description: `The functions to implement: one for each event with \`${kind}: manual\`.`,
  });
  const name = manualTypeNames[kind];
  if (members.length === 0) return `${comment}export type ${name} = object;`;
  return `${comment}export interface ${name} {\n${members.join("\n")}\n}`;
}

/** Emits a `switch` on `msg.type` that returns `emitResult(event)`. Equal results share a case if `canShare` accepts them. */
export function emitEventSwitch(
  program: Program,
  emitResult: (event: EventDefinition) => string,
  canShare: (result: string) => boolean = () => true,
): string {
  const cases = new Map<string | EventDefinition, { names: string[]; result: string }>();
  for (const event of getEvents(program)) {
    const result = emitResult(event);
    cases.getOrInsert(canShare(result) ? result : event, { names: [], result }).names.push(event.name);
  }
  const throwStatement = "throw new TypeError(`Unknown event type: ${(msg as { type: string }).type}`);";
  if (cases.size === 0) return throwStatement;
  const clauses = [...cases.values()].map(({ names, result }) => emitSwitchCase(names, result));
  return `switch (msg.type) {\n${clauses.join("\n")}\ndefault:\n${throwStatement}\n}`;
}
