import type { JSX } from "preact";
import { snapshot } from "../../catalogue/load";
import { entries, ledger, preferences } from "../../library/store";
import { writeBackup } from "../../transfer/backup";
import { writeCsv } from "../../transfer/csv";
import { Icon } from "../parts/Icon";
import { count } from "../words";

function download(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function downloadCsv(): void {
  download(`soft-focus-ratings-${today()}.csv`, "text/csv", writeCsv(entries.value, snapshot.value!.catalogue));
}

function downloadBackup(): void {
  const extras = { preferences: preferences.value, ledger: ledger.value };
  const text = writeBackup(entries.value, snapshot.value!.catalogue, extras, new Date());
  download(`soft-focus-backup-${today()}.json`, "application/json", text);
}

export function ExportSection(): JSX.Element {
  const watched = [...entries.value.values()].filter((entry) => entry.rating || entry.seen).length;
  return (
    <section class="section">
      <h2>Take them with you</h2>
      <div class="exports">
        <div class="card">
          <h3>Ratings</h3>
          <p class="hint">
            {watched ? count(watched, "film") : "The films"} that you rated or saw, with dates. A CSV for a spreadsheet,
            or for Letterboxd.
          </p>
          <button type="button" class="button" disabled={!watched} onClick={downloadCsv}>
            <Icon name="download" /> Download ratings
          </button>
        </div>
        <div class="card">
          <h3>Backup</h3>
          <p class="hint">
            Everything, for this or another Soft Focus site. It is not encrypted, and shows your notes and which
            published ratings are decoys: keep it somewhere private.
          </p>
          <button type="button" class="button" disabled={!entries.value.size && !ledger.value} onClick={downloadBackup}>
            <Icon name="download" /> Download backup
          </button>
        </div>
      </div>
    </section>
  );
}
