import { registerEquivalenceTest } from "./equivalence.js";

registerEquivalenceTest(30);
