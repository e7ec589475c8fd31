import { registerEquivalenceTest } from "./equivalence.js";

registerEquivalenceTest(300);
