/** Every policy, by name. Its words and amounts are in `labels.ts`. */

import { asTheyAre, type Batch, type Drawn, type Policy } from "./batch";
import { camouflage } from "./camouflage";
import { addingDecoys, mix, rr, rrs, rrsd, rsd } from "./decoys";
import type { PolicyName } from "./labels";
import { distribution, negative, neutral, positive, random, substituting } from "./substitutions";

const POLICIES: Record<PolicyName, Policy> = {
  camouflage,
  /** Hides every rating; does not hide that the account exists, or when it is used. */
  private: () => [],
  /** Hides nothing but films marked "never publish". */
  none: (batch) => asTheyAre(batch.waiting),
  rrsd: addingDecoys(rrsd),
  mix: addingDecoys(mix),
  rrs: addingDecoys(rrs),
  rsd: addingDecoys(rsd),
  rr: addingDecoys(rr),
  distribution: substituting(distribution),
  random: substituting(random),
  neutral: substituting(neutral),
  positive: substituting(positive),
  negative: substituting(negative),
};

/** The rows that the batch's policy makes of it, by ascending column, so that their order marks no decoy. */
export function blur(batch: Batch): Drawn[] {
  return batch.waiting.length ? POLICIES[batch.label.name](batch).sort((a, b) => a.column - b.column) : [];
}
