import type { Program } from "../ir/program.js";
import { applyApprovals } from "./approvals.js";
import type { Change } from "./change.js";
import { findCancellationChanges } from "./changes/cancellations.js";
import { findCatalogChanges } from "./changes/catalogs.js";
import { findHistoryChanges } from "./changes/history.js";
import { findSettingChanges } from "./changes/message-settings.js";
import { findMessageTypeChanges } from "./changes/message-types.js";
import { findPresenceChanges } from "./changes/messages.js";
import { findNamedTypeChanges } from "./changes/named-types.js";
import { findProjectionChanges } from "./changes/projections.js";
import { findWireChanges } from "./changes/wire.js";
import { isInBothVersions, pairMessages } from "./message-pairs.js";

/** Returns every difference between two programs that affects a peer or a stored event, sorted by path. */
export function diffPrograms(oldProgram: Program, newProgram: Program): Change[] {
  const programs = { old: oldProgram, new: newProgram };
  const pairs = pairMessages(programs);
  const sharedMessages = pairs.filter(isInBothVersions);
  const changes = [
    ...findNamedTypeChanges(programs),
    ...findHistoryChanges(programs),
    ...findCancellationChanges(sharedMessages),
    ...findWireChanges(programs, sharedMessages),
    ...findPresenceChanges(pairs),
    ...findSettingChanges(programs, sharedMessages),
    ...findProjectionChanges(programs, pairs),
    ...findMessageTypeChanges(programs, sharedMessages),
  ];
  return [...changes, ...findCatalogChanges(programs, sharedMessages, changes)]
    .map((change) => applyApprovals(change, newProgram.compatibility.approved))
    .toSorted((left, right) => Number(left.path > right.path) - Number(left.path < right.path));
}
