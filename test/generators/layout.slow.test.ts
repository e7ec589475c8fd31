import { test } from "vitest";
import { expectPrettierLayout } from "./layout-property.js";

test("the type printer agrees with Prettier on 60 random definitions", () => expectPrettierLayout(60));
