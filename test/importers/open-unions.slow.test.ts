import { registerOpenPropertyTest } from "./open-unions-property.js";

registerOpenPropertyTest(150, 100);
