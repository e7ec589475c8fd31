import {
  getMessages,
  getMessageType,
  type Message,
  messageGroupKeys,
  messageGroups,
  type Program,
} from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { formatReferenceSegment, type Schema, type SchemaObject } from "../../json-schema/schema.js";
import { toStandardSchema } from "../../validation/standard-schema.js";
import type { Generator } from "../generator.js";
import { createUnformattedDirectory } from "../unformatted.js";

const groupTypeNames: readonly string[] = messageGroupKeys.map((group) => messageGroups[group].typeName);

/** Generates the protocol as one JSON Schema 2020-12 document. */
export const generateSchema: Generator = (program) =>
  createUnformattedDirectory("schema", {
    "protocol.schema.json": () => `${JSON.stringify(createSchemaDocument(program), null, 2)}\n`,
  });

/** Returns the schema of the messages that a conforming peer writes, which excludes their aliases. */
export function createSchemaDocument(program: Program): SchemaObject {
  const { graph, description } = program;
  const groupEntries = messageGroupKeys.map((group) => {
    const oneOf = getMessages(program, [group]).map((message) => createMessageSchema(program, message));
    return [messageGroups[group].typeName, oneOf.length > 0 ? { oneOf } : false];
  });
  const typeEntries = graph.declarationNames.map((name) => [
    getDefinitionKey(name),
    createTypeSchema(graph.getDeclaration(name)),
  ]);
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: program.name,
    ...(description !== undefined && { description }),
    anyOf: groupTypeNames.map((name) => ({ $ref: `#/$defs${formatReferenceSegment(name)}` })),
    $defs: Object.fromEntries([...groupEntries, ...typeEntries]),
  };
}

/** Returns a type's key in `$defs`. A name that collides with a message group gains an underscore, as in TypeScript. */
const getDefinitionKey = (name: string): string =>
  groupTypeNames.includes(name.replace(/_+$/, "")) ? `${name}_` : name;

const createTypeSchema = ({ graph, schema }: TypeReference): Schema =>
  toStandardSchema(graph, schema, getDefinitionKey);

function createMessageSchema(program: Program, message: Message): SchemaObject {
  const { name, description, deprecated, experimental, output } = message;
  const schema = createTypeSchema(getMessageType(program, message));
  return {
    ...(typeof schema === "boolean" ? { allOf: [schema] } : schema),
    title: name,
    ...(description !== undefined && { description }),
    ...(deprecated && { deprecated: true }),
    ...(experimental && { "x-experimental": true }),
    ...(output && { "x-result": createTypeSchema(output) }),
  };
}
