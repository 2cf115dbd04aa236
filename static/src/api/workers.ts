declare const WORKER_URLS: Record<string, string>;

/** The address that the build gave to `NAME.worker.ts`. */
export function workerUrl(name: string): string {
  return WORKER_URLS[name];
}
