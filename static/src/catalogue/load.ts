/** Fetches the catalogue and the model whole, so that no request tells what a member looks at. */

import { batch, signal } from "@preact/signals";
import { ApiError, call, getJson } from "../api/http";
import { forgetKept, keep, readKept, type SnapshotFiles } from "./kept";
import type { Catalogue, CatalogueFile } from "./types";
import { unpackCatalogue } from "./unpack";

export interface Snapshot {
  version: SnapshotFiles["version"];
  catalogue: Catalogue;
  modelBytes: ArrayBuffer;
}

export interface LoadProblem {
  kind: "members-only" | "not-built" | "offline" | "failed";
  message: string;
}

interface Addresses {
  version: Snapshot["version"];
  catalogue: string;
  model: string;
}

/** How long a slow connection may hold the page up, when an older snapshot is at hand. */
const PATIENCE_MILLISECONDS = 2500;

const PROBLEM_BY_STATUS: Record<number, LoadProblem["kind"]> = {
  0: "offline",
  401: "members-only",
  403: "members-only",
  503: "not-built",
};

export const snapshot = signal<Snapshot | null>(null);
/** Why the last attempt failed. An older snapshot may be in use all the same. */
export const loadProblem = signal<LoadProblem | null>(null);

function show(files: SnapshotFiles): void {
  const catalogue = unpackCatalogue(JSON.parse(new TextDecoder().decode(files.catalogue)) as CatalogueFile);
  snapshot.value = { version: files.version, catalogue, modelBytes: files.model };
}

async function download(addresses: Addresses): Promise<SnapshotFiles> {
  const [catalogue, model] = await Promise.all(
    [addresses.catalogue, addresses.model].map(async (address) => (await call("GET", address)).arrayBuffer()),
  );
  return { version: addresses.version, catalogue, model };
}

async function showKept(): Promise<void> {
  const kept = snapshot.peek() ? undefined : await readKept();
  if (kept && !snapshot.peek()) show(kept);
}

async function showCurrent(): Promise<void> {
  const addresses = await getJson<Addresses>("model/");
  if (addresses.version === snapshot.peek()?.version) return;
  const kept = await readKept();
  if (kept?.version === addresses.version) return show(kept);
  // A rebuild may have pruned these files since the server named them.
  const files = await download(addresses).catch(async () => download(await getJson<Addresses>("model/")));
  await keep(files);
  show(files);
}

async function load(): Promise<void> {
  const impatience = setTimeout(showKept, PATIENCE_MILLISECONDS);
  try {
    await showCurrent().finally(() => clearTimeout(impatience));
    loadProblem.value = null;
  } catch (error) {
    const kind = (error instanceof ApiError && PROBLEM_BY_STATUS[error.status]) || "failed";
    await (kind === "members-only" ? forgetKept() : showKept());
    batch(() => {
      if (kind === "members-only") snapshot.value = null;
      loadProblem.value = { kind, message: (error as Error).message };
    });
  }
}

let latest = Promise.resolve();

/** Bring `snapshot` up to date. Calls take turns, so that an answer from before a sign-in cannot land last. */
export function loadSnapshot(): Promise<void> {
  return (latest = latest.then(load, load));
}
