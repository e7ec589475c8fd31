// The pass `hoistAnonymousTypes`, for the languages in which every object, enum and union must have a name.

import { getFieldNames } from "../../ir/fields.js";
import { getMessages, type Message, messageGroups, type Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import {
  type Declaration,
  getChildReferences,
  isDeclaration,
  type ResolvedType,
  type StructDeclaration,
} from "./declarations.js";
import { Hoister } from "./hoister.js";
import { createStruct } from "./structs.js";

export * from "./declarations.js";

/** The resolved types of one message. */
export interface MessageTypes {
  input: ResolvedType | undefined;
  /** The message is an event, and its payload declares the event's tag among its own fields. */
  inputHasTag: boolean;
  output: ResolvedType | undefined;
}

/** The declarations of a program, and what each of its references resolves to. */
export class HoistedTypes {
  /** The types that the definition declares come first. */
  readonly declarations: readonly Declaration[];
  readonly namedDeclarations: ReadonlyMap<string, Declaration>;
  /** It is not among `declarations`, since each language writes it in its own way. */
  readonly envelope: StructDeclaration;
  readonly context: StructDeclaration;
  readonly #messageTypes: ReadonlyMap<Message, MessageTypes>;
  readonly #resolvedTypes: ReadonlyMap<TypeReference, ResolvedType>;

  constructor(program: Program) {
    const hoister = new Hoister(program.graph);
    this.#messageTypes = new Map(getMessages(program).map((message) => [message, visitMessage(hoister, message)]));
    this.envelope = createBuiltInStruct("WireEnvelope", program.binding.envelope);
    hoister.visitFields(this.envelope);
    this.context = hoister.declare(createBuiltInStruct("ProjectionContext", program.contextType));
    hoister.visitQueue();
    this.declarations = hoister.declarations;
    this.namedDeclarations = hoister.namedDeclarations;
    this.#resolvedTypes = hoister.resolvedTypes;
  }

  getMessageTypes(message: Message): MessageTypes {
    return this.#messageTypes.get(message)!;
  }

  /** Returns what is written for `reference`, which must be a child of a resolved type. */
  resolve(reference: TypeReference): ResolvedType {
    return this.#resolvedTypes.get(reference)!;
  }

  /** Returns the first type in a chain of aliases that is not an alias. */
  followAliases(type: ResolvedType): ResolvedType {
    return type.kind === "alias" ? this.followAliases(this.resolve(type.reference)) : type;
  }

  /** Returns the types directly inside `type`. */
  getChildren(type: ResolvedType): ResolvedType[] {
    if (type.kind === "taggedUnion") return type.variants.map(({ body }) => body);
    return getChildReferences(type).map((reference) => this.resolve(reference));
  }

  /** Returns the declarations whose names appear where `type` is written. */
  getReferencedDeclarations(type: ResolvedType): Declaration[] {
    if (isDeclaration(type)) return [type];
    return this.getChildren(type).flatMap((child) => this.getReferencedDeclarations(child));
  }
}

const resultsByProgram = new WeakMap<Program, HoistedTypes>();

/** Gives each anonymous object, enum and union of `program` a declaration. */
export function hoistAnonymousTypes(program: Program): HoistedTypes {
  return resultsByProgram.getOrInsertComputed(program, () => new HoistedTypes(program));
}

function createBuiltInStruct(name: string, reference: TypeReference): StructDeclaration {
  return createStruct({ path: [name], isNamed: false, reference }, reference.target);
}

function visitMessage(hoister: Hoister, { kind, group, name, input, output }: Message): MessageTypes {
  const { typeName, tag, body } = messageGroups[group];
  const payload = kind === "event" ? input : undefined;
  // A payload's fields are siblings of the event's tag, so an unconstrained payload is still an object.
  const anyObject = payload?.target.kind === "any" ? ({ kind: "map", values: payload.graph.any } as const) : undefined;
  return {
    input: anyObject ?? (input && hoister.visit(input, [typeName, name, body])),
    inputHasTag: payload !== undefined && getFieldNames(payload).includes(tag),
    output: output && hoister.visit(output, [typeName, name, "result"]),
  };
}
