import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

interface Props {
  /** The heading, and the tab's title. */
  title: string;
  /** A heading with markup, in place of `title`. */
  heading?: ComponentChildren;
  kicker?: string;
  lede?: ComponentChildren;
  width?: "narrow" | "medium";
  children?: ComponentChildren;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Soft Focus`;
  }, [title]);
}

export function Page({ title, heading, kicker, lede, width, children }: Props): JSX.Element {
  useTitle(title);
  return (
    <div class={`page ${width ?? ""}`}>
      <header class="page-heading">
        {kicker && <p class="kicker">{kicker}</p>}
        <h1>{heading ?? title}</h1>
        {lede && <p class="lede">{lede}</p>}
      </header>
      {children}
    </div>
  );
}
