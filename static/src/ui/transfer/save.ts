import { batch } from "@preact/signals";
import { account } from "../../account/session";
import type { Catalogue } from "../../catalogue/types";
import { change, ledger, library, preferences, type Undo } from "../../library/store";
import { PREFERENCES } from "../../library/records";
import { restoredLedger, usableLedger } from "../../transfer/backupLedger";
import type { Plan } from "../../transfer/changes";
import type { MatchedRow, Reading } from "../../transfer/types";
import { commitLedger } from "../../vault/sync";

export interface Saving {
  films: number;
  ratings: number;
  undo: Undo;
  /** Resolves to what became of a backup's ledger, if there is anything to say. */
  ledger: Promise<string | undefined>;
}

/** Whether a backup holds settings or a ledger that would be taken up. */
export function bringsExtras(reading: Reading<MatchedRow>, catalogue: Catalogue): boolean {
  const settings = Object.entries(reading.extras?.preferences ?? {});
  const differ = settings.some(([name, value]) => JSON.stringify(preferences.value[name]) !== JSON.stringify(value));
  return differ || Boolean(account.value && !ledger.value?.editions.length && usableLedger(reading, catalogue));
}

export function save({ changes }: Plan, reading: Reading<MatchedRow>, catalogue: Catalogue): Saving {
  const saved = [...changes.values()].filter((entry) => entry !== null);
  const undos = [change(changes), library.peek().change([[PREFERENCES, reading.extras?.preferences ?? {}]])];
  return {
    films: saved.length,
    ratings: saved.filter((entry) => entry.imported && !entry.own).length,
    undo: () => batch(() => undos.forEach((undo) => undo())),
    ledger: restoreLedger(reading, catalogue),
  };
}

async function restoreLedger(reading: Reading<MatchedRow>, catalogue: Catalogue): Promise<string | undefined> {
  const saved = usableLedger(reading, catalogue);
  if (!saved || ledger.peek()?.editions.length) return undefined;
  try {
    await commitLedger(async (held) => restoredLedger(held, saved));
    return "Your record of what you published is restored too, so publishing again uses the same decoys.";
  } catch (error) {
    return `Your record of what you published is not restored yet. ${(error as Error).message} Then open the backup again.`;
  }
}
