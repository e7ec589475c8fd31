import lib from "../../../templates/rust/lib.rs?raw";
import rustfmt from "../../../templates/rust/rustfmt.toml?raw";
import harness from "../../../templates/rust/tests/harness.rs?raw";
import type { Program } from "../../ir/program.js";
import type { Generator } from "../generator.js";
import { emitMessagesModule, emitRequestsModule } from "./messages.js";
import { getCrateName } from "./names.js";
import { emitOptInModule } from "./opt-in.js";
import { emitPersistenceModule } from "./persistence.js";
import { emitProjectionsModule } from "./projections.js";
import { emitRoutingModule } from "./routing.js";
import { getRuntimeFiles } from "./runtime.js";
import { emitTagsModule } from "./tags.js";
import { emitTestsModule } from "./tests.js";
import { RustTypeRenderer } from "./type-renderer.js";
import { emitTypesModule } from "./types.js";

const releaseVersionPattern = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}$/;

const emitManifest = (program: Program, hasPatterns: boolean): string => `[package]
name = "${getCrateName(program)}"
version = "${releaseVersionPattern.test(program.version ?? "") ? program.version : "0.0.0"}"
edition = "2024"
rust-version = "1.100"

[dependencies]
${hasPatterns ? 'regress = "0.13"\n' : ""}serde = { version = "1.0.230", features = ["derive"] }
serde_json = { version = "1.0.158", features = ["float_roundtrip"] }
`;

/** Generates a crate on serde and serde_json. */
export const generateRust: Generator = (program, { report }) => {
  const renderer = new RustTypeRenderer(program);
  const projectionsModule = emitProjectionsModule(renderer);
  const optInModule = emitOptInModule(program);
  const hasPatterns = projectionsModule.includes("is_match(") || optInModule.includes('"patterns":[');
  const files = {
    "Cargo.toml": emitManifest(program, hasPatterns),
    "rustfmt.toml": rustfmt,
    "src/lib.rs": lib,
    "src/types.rs": emitTypesModule(renderer),
    "src/messages.rs": emitMessagesModule(renderer),
    "src/client_requests.rs": emitRequestsModule(renderer, "clientRequests"),
    "src/server_requests.rs": emitRequestsModule(renderer, "serverRequests"),
    "src/projections.rs": projectionsModule,
    "src/persistence.rs": emitPersistenceModule(renderer),
    "src/routing.rs": emitRoutingModule(renderer),
    "src/tags.rs": emitTagsModule(renderer),
    "src/opt_in.rs": optInModule,
    ...getRuntimeFiles(hasPatterns),
    "tests/serialization/main.rs": emitTestsModule(renderer, report),
    "tests/serialization/harness.rs": harness,
  };
  return Object.entries(files).map(([path, text]) => ({ path: `rust/${path}`, format: false, render: () => text }));
};
