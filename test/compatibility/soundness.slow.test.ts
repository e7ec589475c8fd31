import { declareSoundnessTests } from "./soundness-suite.js";

declareSoundnessTests({ typical: 1000, arbitrary: 500, catalog: 600 });
