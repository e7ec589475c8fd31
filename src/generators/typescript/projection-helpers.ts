/** The helper functions that generated projections can call. Each is emitted only if it is called. */
export const projectionHelpers = {
  getOwn: `/** Returns an own property of \`value\`, never an inherited one such as \`constructor\`. */
function getOwn(value: any, key: string): any {
  return typeof value === "object" && value !== null && Object.prototype.hasOwnProperty.call(value, key) ? value[key] : undefined;
}`,
  mapValues: `/** Converts the value of each entry whose key \`includesKey\` accepts, and omits the other entries. */
function mapValues<A, B>(map: { [key: string]: A }, convert: (item: A) => B, includesKey = (_key: string) => true): { [key: string]: B } {
  const entries = Object.entries(map).filter(([key]) => includesKey(key));
  return Object.fromEntries(entries.map(([key, item]) => [key, convert(item)]));
}`,
  throwUnknownVariant: `/** Only an invalid event reaches this. The error omits the value, because it may be secret. */
function throwUnknownVariant(): never {
  throw new TypeError("project: the event has a value that matches no variant of its union. Validate event.msg with decodeEventMsg first.");
}`,
};

/** The name of a helper function. */
export type ProjectionHelper = keyof typeof projectionHelpers;
