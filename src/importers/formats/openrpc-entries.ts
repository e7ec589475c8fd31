import { createFinding, type NodePath, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { formatPointer, isRecord } from "../../json-schema/json.js";
import type { ExternalReferenceResolver, ForeignSchema } from "../imported-protocol.js";
import { createDanglingFinding } from "../references/dangling.js";
import { followReferences, getStringAt } from "./foreign-schemas.js";

/** A method, content descriptor or error object, with references resolved. */
export interface Entry {
  value: Record<string, unknown>;
  /** For an external entry, this is the path of the reference to it. */
  path: NodePath;
  /** The entry is in another file. */
  isExternal: boolean;
}

/** `undefined` is the default severity, which is an error. */
type Severity = "warning" | undefined;

/** Reads the objects of an OpenRPC document, and collects the findings on them. */
export class EntryReader {
  /** By location and message, since several methods can share an entry. */
  readonly #findings = new Map<string, UnresolvedFinding>();

  constructor(
    readonly root: Record<string, unknown>,
    private readonly resolveExternal: ExternalReferenceResolver,
  ) {}

  get findings(): UnresolvedFinding[] {
    return [...this.#findings.values()];
  }

  /** Reads the list at `key`. An invalid item gives `undefined`, so that the other items keep their indexes. */
  readList(parent: Entry, key: string, severity?: Severity): (Entry | undefined)[] {
    const list = parent.value[key] ?? [];
    if (Array.isArray(list)) return list.map((item, index) => this.#readEntry(item, parent, [key, index], severity));
    this.reportInvalid([...parent.path, key], `"${key}" must be a list.`, severity);
    return [];
  }

  /** Reads the object at `key`. */
  readObject(parent: Entry, key: string): Entry | undefined {
    return this.#readEntry(parent.value[key], parent, [key], undefined);
  }

  /** Whether `node` is not a reference, or is one that has a target. */
  canResolve(node: ForeignSchema): boolean {
    return (followReferences(this.root, node) ?? this.#followExternalReferences(node.schema)) !== undefined;
  }

  reportInvalid(path: NodePath, message: string, severity?: Severity): undefined {
    this.addFinding(createFinding("invalid-value", path, message, severity && { severity }));
  }

  addFinding(finding: UnresolvedFinding): undefined {
    this.#findings.set(JSON.stringify([finding.location, finding.message]), finding);
  }

  #readEntry(item: unknown, parent: Entry, relativePath: NodePath, severity: Severity): Entry | undefined {
    const itemPath = [...parent.path, ...relativePath];
    const localTarget = followReferences(this.root, { schema: item, path: itemPath });
    if (localTarget) {
      const { schema: value, path } = localTarget;
      if (!isRecord(value)) return this.reportInvalid(path, `${relativePath.join(".")} must be an object.`, severity);
      return { value, path, isExternal: parent.isExternal && formatPointer(path) === formatPointer(itemPath) };
    }
    const value = this.#followExternalReferences(item);
    if (isRecord(value)) return { value, path: itemPath, isExternal: true };
    const reference = getStringAt(item, "$ref") ?? "";
    const reason = "refers to nothing in this file or another local file";
    const options = { fix: "Correct the reference, or replace it with its target.", ...(severity && { severity }) };
    return this.addFinding(createDanglingFinding([...itemPath, "$ref"], reference, reason, options));
  }

  #followExternalReferences(item: unknown, visited = new Set<string>()): unknown {
    const reference = getStringAt(item, "$ref");
    if (reference === undefined) return item;
    if (visited.has(reference)) return undefined;
    return this.#followExternalReferences(this.resolveExternal(reference), visited.add(reference));
  }
}
