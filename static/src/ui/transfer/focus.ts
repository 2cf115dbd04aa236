import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Each step replaces the control that led to it, so it takes the focus as it appears. */
export function useFocusOnArrival<Element extends HTMLElement>(wanted = true): RefObject<Element | null> {
  const element = useRef<Element>(null);
  useLayoutEffect(() => {
    if (wanted) element.current?.focus();
  }, [wanted]);
  return element;
}
