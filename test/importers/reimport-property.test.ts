import { registerReimportPropertyTests } from "./reimport-property.js";

registerReimportPropertyTests(2);
