import { useLayoutEffect, useState } from "preact/hooks";

export interface Answer<Value> {
  /** The last answer, which stays while the next is worked out, so that lists do not flicker. */
  value?: Value;
  error?: Error;
  pending: boolean;
  retry: () => void;
}

/** Asks again whenever an input changes, and ignores an answer to an earlier question. */
export function useAnswer<Value>(ask: (abandoned: AbortSignal) => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ value?: Value; error?: Error; asked?: unknown[] }>({});
  const asked = [...inputs, attempt];

  // A layout effect, since a plain one would wait a frame before asking.
  useLayoutEffect(() => {
    const question = new AbortController();
    ask(question.signal).then(
      (value) => question.signal.aborted || setState({ value, asked }),
      (error: Error) => question.signal.aborted || setState({ error, asked }),
    );
    return () => question.abort();
  }, asked);

  const pending = asked.some((input, at) => input !== state.asked?.[at]);
  return {
    value: state.value,
    error: pending ? undefined : state.error,
    pending,
    retry: () => setAttempt(attempt + 1),
  };
}
