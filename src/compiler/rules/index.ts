import { checkBigIntTypes } from "./bigint.js";
import { checkCancellations } from "./cancellation.js";
import { checkCatalogNames, checkFrozenCatalogs } from "./catalogs.js";
import { checkExamples } from "./examples.js";
import { checkEnvelopeNames, checkEventTags, checkMessageNames, checkScopeNames } from "./name-clash.js";
import { checkOptIn } from "./opt-in.js";
import { checkPersistence } from "./persistence.js";
import {
  checkManualFunctionNames,
  checkProjectionPlans,
  checkProjectionsDeclared,
  checkProjectionTargets,
} from "./projections.js";
import { checkKeyLengths, checkLifecycleNesting, checkPromiseNames } from "./promises.js";
import type { Rule } from "./rule.js";
import { checkScopeKeys, checkScopesDeclared } from "./scope.js";
import { checkSecrets } from "./secrets.js";
import { checkSelectors } from "./selectors.js";
import { checkStableSurface } from "./stable-surface.js";
import { checkTags } from "./tags.js";
import { checkTodos } from "./todo.js";
import { checkTypeCycles } from "./type-cycle.js";
import { checkWaits } from "./wait.js";

/** Every rule, in the order in which findings at one position are listed. */
export const rules: readonly Rule[] = [
  checkMessageNames,
  checkEventTags,
  checkEnvelopeNames,
  checkScopeNames,
  checkTypeCycles,
  checkBigIntTypes,
  checkPersistence,
  checkProjectionsDeclared,
  checkProjectionTargets,
  checkProjectionPlans,
  checkManualFunctionNames,
  checkSecrets,
  checkScopesDeclared,
  checkScopeKeys,
  checkWaits,
  checkCancellations,
  checkOptIn,
  checkPromiseNames,
  checkSelectors,
  checkKeyLengths,
  checkLifecycleNesting,
  checkExamples,
  checkTags,
  checkCatalogNames,
  checkFrozenCatalogs,
  checkStableSurface,
  checkTodos,
];
