import { type Finding, createFindingAt } from "../diagnostics/finding.js";
import type { Program } from "../ir/program.js";
import { traceChains } from "./chains.js";
import type { Consumers } from "./consumers.js";
import { type Project, createTraceContext } from "./project.js";
import { findChangedVariants, getVariantKey } from "./variants.js";

/**
 * Returns an error for each top-ranked site that swallows a variant added since `earlier`, and the findings of the
 * scan.
 */
export async function findSwallowedVariants(project: Project, earlier: readonly Program[]): Promise<Finding[]> {
  const added = earlier.flatMap((old) => findChangedVariants(old, project.program)).filter((v) => v.change === "added");
  const distinct = new Map(added.map((variant) => [getVariantKey(variant), variant]));
  const context = createTraceContext(project);
  const { groups, findings } = await traceChains([...distinct.values()], context);
  const impacts = new Map(groups.flat().map((impact) => [getVariantKey(impact.variant), impact]));
  const swallowed = [...distinct].flatMap(([key, { name }]) =>
    impacts
      .get(key)!
      .sites.filter(({ status, why }) => status === "swallowed" && why)
      .map(({ file, line, column, form, why }) =>
        createFindingAt(
          "swallowed",
          { file, line, column },
          `The new ${name} is swallowed by this ${form}. It ${why}.`,
          {
            severity: "error",
            fix: `Handle it, or add the comment "protocol-ignore ${name}: <reason>".`,
          },
        ),
      ),
  );
  return [...findings.map((each) => escalateUnscannedFile(each, context.consumers)), ...swallowed];
}

/** A file that was not scanned may swallow the new variant, so it fails the check unless it is a test. */
function escalateUnscannedFile(scanFinding: Finding, consumers: Consumers): Finding {
  const consumer = consumers.get(scanFinding.file);
  if (scanFinding.code !== "unreadable-consumer" || !consumer || consumer.isTest) return scanFinding;
  const fix =
    'Correct the file, or review it by hand and exclude it from "consumers" with a pattern that starts with "!".';
  return { ...scanFinding, severity: "error", fix };
}
