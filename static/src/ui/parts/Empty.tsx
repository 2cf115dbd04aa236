import type { ComponentChildren, JSX } from "preact";

/** Stands where a list would, and says what to do next. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <div class="lens" />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty" role="status">
      <div class="lens busy" />
      <p>{children}</p>
    </div>
  );
}
