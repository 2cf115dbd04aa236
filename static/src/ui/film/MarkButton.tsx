import type { JSX } from "preact";
import type { Listed } from "../../catalogue/listed";
import { Icon, type IconName } from "../parts/Icon";
import { type Mark, toggle } from "./marks";
import { useEntry } from "./useEntry";

const LOOKS: Record<Mark, [IconName, string]> = {
  watchlist: ["bookmark", "Watchlist"],
  seen: ["eye", "Seen"],
  notInterested: ["never", "Not interested"],
};

export const MARKS = Object.keys(LOOKS) as Mark[];

export function MarkButton({ item, mark, worded }: { item: Listed; mark: Mark; worded?: boolean }): JSX.Element {
  const [icon, name] = LOOKS[mark];
  return (
    <button
      type="button"
      class={worded ? "button" : "mark"}
      data-mark={mark}
      title={worded ? undefined : name}
      aria-label={worded ? undefined : `${name}: ${item.title}`}
      aria-pressed={Boolean(useEntry(item.key)[mark])}
      onClick={() => toggle(item, mark)}
    >
      <Icon name={icon} />
      <span>{name}</span>
    </button>
  );
}
