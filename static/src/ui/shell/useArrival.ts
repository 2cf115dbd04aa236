import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { route } from "../router";

/** Lists arrive from workers, so a page needs some frames to grow back to its old length. */
const MOST_FRAMES = 90;

const scrolled = new Map<string, number>();
let visit = "";

history.scrollRestoration = "manual";
addEventListener("scroll", () => scrolled.set(visit, scrollY), { passive: true });

/** Names the current step of the history, which keeps its name when the back button returns to it. */
function nameVisit(): string {
  if (!history.state) history.replaceState(`${performance.timeOrigin + performance.now()}`, "");
  return history.state as string;
}

function returnTo(top: number, arrival: string, framesLeft = MOST_FRAMES): void {
  if (arrival !== visit) return;
  if (framesLeft && document.documentElement.scrollHeight - innerHeight < top - 1) {
    requestAnimationFrame(() => returnTo(top, arrival, framesLeft - 1));
  } else scrollTo(0, top);
}

/** Does what a browser does on a real page load: start at the top, or where the member was if they went back. */
export function useArrival(main: RefObject<HTMLElement | null>): void {
  const { path } = route.value;
  const previous = useRef(path);
  useLayoutEffect(() => {
    visit = nameVisit();
    const top = scrolled.get(visit);
    if (path !== previous.current) {
      if (previous.current !== "/") main.current?.focus({ preventScroll: true });
      returnTo(top ?? 0, visit);
    } else scrolled.set(visit, scrollY);
    previous.current = path;
  }, [route.value]);
}
