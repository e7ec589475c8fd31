import { defineProperties } from "./properties.js";

defineProperties(1);
