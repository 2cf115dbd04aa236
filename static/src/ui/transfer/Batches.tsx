import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props<Item> {
  items: Item[];
  size: number;
  class: string;
  children: (item: Item) => ComponentChildren;
}

/** A list that may have thousands of items, shown a batch at a time. */
export function Batches<Item>({ items, size, class: name, children }: Props<Item>): JSX.Element {
  const [start, setStart] = useState(0);
  const list = useRef<HTMLUListElement>(null);
  const shown = items.slice(0, start + size);
  useLayoutEffect(() => {
    if (start) (list.current?.children[start] as HTMLElement | undefined)?.focus();
  }, [start]);
  return (
    <>
      <ul class={name} ref={list}>
        {shown.map((item, position) => (
          <li key={position} tabIndex={-1}>
            {children(item)}
          </li>
        ))}
      </ul>
      {shown.length < items.length && (
        <button type="button" class="button small" onClick={() => setStart(shown.length)}>
          Show more ({(items.length - shown.length).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}
