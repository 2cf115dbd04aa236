import type { JSX } from "preact";
import type { Fate, Line } from "./lines";

const PARTS: { look: string; fates: Fate[]; one: string; many?: string }[] = [
  { look: "real", fates: ["real", "edited", "deleted"], one: "real" },
  { look: "false", fates: ["decoy"], one: "decoy", many: "decoys" },
  { look: "false", fates: ["swapped"], one: "swapped" },
  { look: "false", fates: ["unknown"], one: "unlike your ratings here" },
  { look: "unsent", fates: ["held", "never"], one: "held back" },
  { look: "unsent waiting", fates: ["waiting"], one: "waiting" },
];

/** A profile at a glance: what is real, what is false, and what stays here. */
export function Tally({ lines }: { lines: Line[] }): JSX.Element | null {
  const parts = PARTS.map((part) => ({ ...part, size: lines.filter(({ fate }) => part.fates.includes(fate)).length }));
  const shown = parts.filter(({ size }) => size);
  if (!shown.length) return null;
  return (
    <div class="makeup stack tight">
      <div class="strip" aria-hidden="true">
        {shown.map(({ look, one, size }) => (
          <span key={one} class={`swatch ${look}`} style={{ flexGrow: size }} />
        ))}
      </div>
      <ul>
        {shown.map(({ look, one, many = one, size }) => (
          <li key={one}>
            <span class={`swatch ${look}`} />
            <strong>{size.toLocaleString("en")}</strong> {size === 1 ? one : many}
          </li>
        ))}
      </ul>
    </div>
  );
}
