import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Notice } from "../parts/Notice";

/** What `load` gives, fetched again when `causes` change; until then, or on failure, something to show in its place. */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  causes: unknown[],
): { value?: Value; pending?: JSX.Element } {
  const [outcome, setOutcome] = useState<{ value?: Value; pending?: JSX.Element }>({
    pending: <p class="muted">Loading…</p>,
  });

  useEffect(() => {
    let wanted = true;
    void load()
      .then((value) => ({ value }))
      .catch((error: Error) => ({ pending: <Notice kind="warning">{error.message}</Notice> }))
      .then((result) => wanted && setOutcome(result));
    return () => void (wanted = false);
  }, causes);

  return outcome;
}
