import { defineCorruptInputTests } from "./corrupt-input.js";

defineCorruptInputTests(0.1);
