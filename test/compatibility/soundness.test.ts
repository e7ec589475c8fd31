import { declareSoundnessTests } from "./soundness-suite.js";

declareSoundnessTests({ typical: 80, arbitrary: 80, catalog: 200 });
