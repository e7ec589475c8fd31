import { build } from "../../scripts/build.js";

/** Builds the CLI, the library and the generated modules of src/, before the first run and each rerun. */
export default async function setUp(project) {
  project.onTestsRerun(build);
  await build();
}
