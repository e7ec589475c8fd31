import { createTempDirectory } from "../support/cli.js";
import { runCliInProcess } from "../support/cli-in-process.js";

export const definitionPath = "protocol/protocol.yaml";
export const indexPath = "generated/typescript/index.ts";

export const definition = `format: 1
name: demo
events:
  noticed:
    payload: { message: string }
    persistence: transient
    projection: notice
serverNotifications:
  notice:
    params: { message: string }
`;

export const manualDefinition = definition.replace("projection: notice", "projection: { to: [notice], manual: true }");

export const createProject = (files = {}) => createTempDirectory({ [definitionPath]: definition, ...files });

/** Runs a command in this process, and returns its exit status and JSON report. */
export async function runForJson(cwd, ...args) {
  const { status, stdout } = await runCliInProcess([...args, "--format", "json"], { cwd });
  return { status, ...JSON.parse(stdout) };
}

export async function createGeneratedProject(files = {}) {
  const cwd = createProject(files);
  const { status, stdout, stderr } = await runCliInProcess(["gen"], { cwd });
  if (status !== 0) throw new Error(stdout + stderr);
  return cwd;
}

export const getCodes = ({ findings }) => findings.map(({ severity, code }) => `${severity} ${code}`);
