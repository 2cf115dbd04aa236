import type { ComponentChildren, JSX } from "preact";
import { Icon } from "./Icon";

interface Props {
  kind?: "info" | "success" | "warning" | "error";
  children: ComponentChildren;
}

export function Notice({ kind = "info", children }: Props): JSX.Element {
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : undefined}>
      <Icon name={kind} />
      <div>{children}</div>
    </div>
  );
}
