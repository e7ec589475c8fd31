import { unionKeys, unions } from "../../model/protocol.js";

const words = (text: string) => text.trim().split(/\s+/);

const keywords = words(`
  abstract any arguments as asserts await bigint boolean break case catch class const continue debugger declare
  default delete do else enum eval export extends false finally for function globalThis if implements import in infer
  instanceof interface intrinsic keyof let never new null number object package private protected public readonly
  return static string super switch symbol this throw true try type typeof undefined unique unknown var void while with
  yield`);

const ownExports = words(`
  AskedRequest Server ServerConnection ServerHandlers ServerOptions StoredRequest
  MessageTooLargeError Transport TransportOptions inProcess webSocketTransport
  ClientResults Decoded Event EventOf ManualPersistence ManualProjections ProjectionContext Route ServerResults Tag
  Types ValidationError WireEnvelope createClient createServer decodeClientResult decodeServerResult forConnection
  hasTag isDurable parseJson project resultForConnection routeOf stringifyJson validate
  Client ClientHandlers ClientOptions ConnectionClosedError InterruptedError InvalidMessageError MessageTooLargeError
  PeerSilentError RpcError Transport clientMethods serverMethods`);

const unionExports = unionKeys.map((key) => unions[key].typeName).flatMap((n) => [n, `${n}Of`, `decode${n}`]);
const taken = new Set([...keywords, ...ownExports, ...unionExports, ""]);

/**
 * The TypeScript name of a type. It depends on that name alone and no two names give the same one, so adding a type
 * never renames another.
 */
export function identifierOf(name: string): string {
  const escape = (character: string) => `$${character.codePointAt(0)!.toString(16)}_`;
  const legal = name.replace(/^[^\p{ID_Start}_]|[^\p{ID_Continue}]|\u200c|\u200d|\u30fb|\uff65/gu, escape);
  return taken.has(legal.replace(/_+$/, "")) ? `${legal}_` : legal;
}

/** Windows refuses files with the names of its devices. */
const isUsableFileName = (word: string) => !/^(index|con|prn|aux|nul|com|lpt)$/.test(word);

/** The file that a type or message shares with those whose names start with the same word. */
export function areaOf(name: string): string {
  const word = /^(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))/.exec(name)?.[0].toLowerCase().slice(0, 40);
  return word !== undefined && isUsableFileName(word) ? word : "other";
}
