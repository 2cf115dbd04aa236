import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { useId } from "preact/hooks";

type Props = ComponentProps<"input"> & { label: string; hint?: ComponentChildren; error?: string | null };

/** A labelled input. Any other prop goes to the input. */
export function Field({ label, hint, error, ...input }: Props): JSX.Element {
  const id = useId();
  const describedBy = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(" ");
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} aria-describedby={describedBy || undefined} aria-invalid={error ? true : undefined} {...input} />
      {hint && (
        <div class="hint" id={`${id}-hint`}>
          {hint}
        </div>
      )}
      {error && (
        <p class="field-error" id={`${id}-error`} role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
