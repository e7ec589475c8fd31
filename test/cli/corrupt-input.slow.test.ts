import { defineCorruptInputTests } from "./corrupt-input.js";

defineCorruptInputTests(1);
