import { defineProperties } from "./properties.js";

defineProperties(0.1);
