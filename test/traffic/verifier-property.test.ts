import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  createApprovalRequest,
  checkTrace,
  createDelta,
  createItemStarted,
  createItemCompleted,
  createNotification,
  createResolved,
  createStartRequest,
  createStartResponse,
  createTurnStarted,
  createTurnCompleted,
} from "../support/verifier.js";

// prettier-ignore
const validTrace = [
  createStartRequest(1), createStartResponse(1), createTurnStarted(), createItemStarted(), createDelta("a"), createStartRequest(2, "u"), createDelta("b"), createTurnStarted("u"), createItemStarted("j", "u"), createApprovalRequest(1),
  createDelta("c", "j", "u"), createResolved(1), createDelta("d"), createItemCompleted("abd"), createStartResponse(2), createItemCompleted("c", "j", "u"),
  createTurnCompleted("u", "interrupted"), createItemStarted("k"), createNotification("resolved", { request: 9 }), createItemCompleted("whole", "k"), createTurnCompleted(),
];

/** Encodes the messages that `isIncluded` accepts as one symbol each. */
function encodeTrace(trace, symbols, isIncluded) {
  const messages = trace.map(({ message }) => message).filter((message) => isIncluded(message.params ?? {}, message));
  return messages.map(({ method = "response" }) => symbols[method] ?? "").join("");
}

/** The oracle: returns the codes that `trace` violates, by matching the symbols of each key with a pattern. */
function getExpectedCodes(trace) {
  const codes = new Set();
  const checkCondition = (code, isSatisfied) => isSatisfied || codes.add(code);
  for (const turnId of ["t", "u"]) {
    const symbols = { "turn/started": "(", "item/started": "i", "item/completed": "i", "turn/completed": ")" };
    const sequence = encodeTrace(trace, symbols, ({ turn }) => turn === turnId);
    checkCondition("turns", /^(\(i*\))*$/.test(sequence));
  }
  for (const [itemId, turnId] of ["it", "ju", "kt"]) {
    const symbols = { "item/started": "(", "item/delta": "d", "item/completed": ")", "turn/completed": "T" };
    const sequence = encodeTrace(trace, symbols, ({ turn, item = itemId }) => turn === turnId && item === itemId);
    checkCondition("items", /^(T|\(d*\))*$/.test(sequence));
    let text = "";
    for (const { method, params } of trace.map(({ message }) => message)) {
      if (params?.item !== itemId) continue;
      if (method === "item/delta") text += params.text;
      if (method !== "item/completed") continue;
      checkCondition("text", text === "" || text === params.text);
      text = "";
    }
  }
  for (const requestId of [1, 2]) {
    const sequence = encodeTrace(trace, { start: "q", response: "a" }, (_, { id }) => id === requestId);
    checkCondition("pairing", /^(qa)*$/.test(sequence));
  }
  const approvals = encodeTrace(trace, { approve: "q", resolved: "r" }, ({ request }) => request !== 9);
  checkCondition("resolves", !approvals.endsWith("q"));
  checkCondition("pairing", /^(q?r)*$/.test(approvals));
  const restartSymbols = { start: "q", response: "a", "turn/completed": "T" };
  const restarts = encodeTrace(trace, restartSymbols, ({ turn }, { id }) => id === 2 || turn === "u");
  checkCondition("stops", !/q(T+|T+q|qT+)a|T.*qa/.test(restarts));
  return [...codes].toSorted();
}

const mutations = {
  drop: (index) => validTrace.toSpliced(index, 1),
  duplicate: (index, targetIndex) => validTrace.toSpliced(targetIndex, 0, validTrace[index]),
  reorder: (index, targetIndex) => validTrace.toSpliced(index, 1).toSpliced(targetIndex, 0, validTrace[index]),
  truncate: (index) => validTrace.slice(0, index),
};

test("a mutated trace has findings for the promises that it violates, and for no other", async () => {
  expect(checkTrace(validTrace).locations).toEqual([]);
  const outcomes = new Set();
  const anyIndex = fc.nat(validTrace.length - 1);
  const anyMutation = fc.constantFrom(...Object.keys(mutations));
  const property = fc.property(anyMutation, anyIndex, anyIndex, (mutation, index, targetIndex) => {
    const trace = mutations[mutation](index, targetIndex);
    const expected = getExpectedCodes(trace);
    const codes = checkTrace(trace).violations.map(({ code }) => code);
    expect([...new Set(codes)].toSorted()).toEqual(expected);
    if (mutation === "drop") expect(codes).toHaveLength(expected.length);
    for (const name of expected.length > 0 ? expected : ["none"]) outcomes.add(name);
  });
  await fc.assert(property, { seed: 5, numRuns: 1000, unbiased: true });
  expect([...outcomes].toSorted()).toEqual(["items", "none", "pairing", "resolves", "stops", "text", "turns"]);
});
