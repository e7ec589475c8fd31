import { toCanonicalJson, isRecord, type Json, type JsonObject, getValueAt } from "../../json-schema/json.js";
import type { FieldPath, Selectors } from "../../ir/promises.js";
import type { Program, Side } from "../../ir/program.js";
import type { FrameCodec } from "../../ir/wire-binding.js";
import { BoundedMap } from "../bounded-map.js";
import { StreamMasker } from "./text.js";

const deltaNamePattern = /delta|chunk/i;
const textFieldPattern = /delta|chunk|text|content|output|data|json|arguments|stdout|stderr|thinking/i;
const maxDepth = 4;

/** Finds the strings of a message that continue an earlier message's text. It serves one connection. */
export class StreamTable {
  readonly #streams = new BoundedMap<string, StreamMasker>();
  readonly #deltaSelectors: Selectors;
  readonly #inputPath: FieldPath;

  constructor(program: Program | undefined, binding: FrameCodec) {
    this.#inputPath = [binding.layout.input];
    this.#deltaSelectors = [...(program?.promises.values() ?? [])].flatMap(({ witness }) =>
      witness.kind === "reconcile" ? witness.delta : [],
    );
  }

  /** Maps the dotted path of each delta in `message` to its stream. `name` is the message's declared name. */
  findStreams(from: Side, name: string, message: JsonObject, input: Json | undefined): Map<string, StreamMasker> {
    const streams = new Map<string, StreamMasker>();
    const addStream = (path: FieldPath, key: unknown[]) => {
      const id = toCanonicalJson([from, name, path, key]);
      const stream = this.#streams.get(id) ?? new StreamMasker();
      this.#streams.set(id, stream);
      streams.set(path.join("."), stream);
    };
    const { paths, ids } = findDeltaFields(input, this.#inputPath, deltaNamePattern.test(name));
    for (const path of paths) addStream(path, ids);
    for (const { methods, key, text } of this.#deltaSelectors) {
      if (!text || !methods.includes(name)) continue;
      addStream(text, ["reconcile", ...key.map((path) => getValueAt(message, path))]);
    }
    return streams;
  }
}

/** Returns the text fields under an operation, tag or key that contains "delta" or "chunk", and the ids beside them. */
function findDeltaFields(
  input: Json | undefined,
  inputPath: FieldPath,
  isDeltaOperation: boolean,
): { paths: FieldPath[]; ids: Json[] } {
  const paths: FieldPath[] = [];
  const ids: Json[] = [];
  function visit(value: Json | undefined, path: FieldPath, isInDelta: boolean): void {
    if (!isRecord(value) || path.length > maxDepth) return;
    const tag = value["type"] ?? value["sessionUpdate"] ?? value["kind"];
    const isDeltaVariant = typeof tag === "string" && deltaNamePattern.test(tag);
    if (isDeltaVariant) ids.push(tag);
    for (const [key, field] of Object.entries(value)) {
      const isDelta = isInDelta || isDeltaVariant || deltaNamePattern.test(key);
      if (typeof field === "object") visit(field, [...path, key], isDelta);
      else if (/(?:^id|_id|Id|^stream)$/.test(key) && !/^(?:event|chunk|delta)/.test(key)) ids.push(field);
      else if (isDelta && typeof field === "string" && textFieldPattern.test(key)) paths.push([...path, key]);
    }
  }
  visit(input, inputPath, isDeltaOperation);
  return { paths, ids };
}
