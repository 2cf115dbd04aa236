import "./transfer.css";

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { snapshot } from "../../catalogue/load";
import type { Catalogue } from "../../catalogue/types";
import { importFiles } from "../../transfer/client";
import type { MatchedRow, Reading } from "../../transfer/types";
import { Loading } from "../parts/Empty";
import { Notice } from "../parts/Notice";
import { Page } from "../parts/Page";
import { count } from "../words";
import { DropZone } from "./DropZone";
import { ExportSection } from "./ExportSection";
import { Review } from "./Review";
import { Saved } from "./Saved";
import type { Saving } from "./save";
import { WhereFrom } from "./WhereFrom";

type Step =
  | { name: "choose"; returned?: true; refusal?: string }
  | { name: "read"; doing: string }
  | { name: "review"; reading: Reading<MatchedRow>; catalogue: Catalogue }
  | { name: "saved"; saving: Saving };

export function TransferPage(): JSX.Element {
  const [step, setStep] = useState<Step>({ name: "choose" });
  const work = useRef<AbortController>(null);
  useEffect(() => () => work.current?.abort(), []);

  function startOver(): void {
    work.current?.abort();
    setStep({ name: "choose", returned: true });
  }

  async function read(files: File[]): Promise<void> {
    const { catalogue } = snapshot.value!;
    work.current = new AbortController();
    setStep({ name: "read", doing: `Reading ${files.length > 1 ? count(files.length, "file") : files[0].name}…` });
    const onRead = (rows: number): void =>
      setStep({ name: "read", doing: `Finding the films of ${count(rows, "row")}…` });
    try {
      setStep({
        name: "review",
        catalogue,
        reading: await importFiles(files, catalogue.films, onRead, work.current.signal),
      });
    } catch (error) {
      setStep({ name: "choose", returned: true, refusal: (error as Error).message });
    }
  }

  return (
    <Page
      title="Import and export"
      width="medium"
      lede="Bring your ratings from another site, or take them with you. Files are read on this device and never uploaded."
    >
      {step.name === "choose" && (
        <>
          <section class="section">
            <h2>Bring your films</h2>
            {step.refusal && <Notice kind="error">{step.refusal}</Notice>}
            <DropZone onFiles={(files) => void read(files)} focused={step.returned} />
            <WhereFrom />
          </section>
          <ExportSection />
        </>
      )}
      {step.name === "read" && (
        <section class="section transfer-reading">
          <Loading>{step.doing}</Loading>
          <button type="button" class="button" onClick={startOver}>
            Cancel
          </button>
        </section>
      )}
      {step.name === "review" && (
        <Review
          reading={step.reading}
          catalogue={step.catalogue}
          onSaved={(saving) => setStep({ name: "saved", saving })}
          onCancel={startOver}
        />
      )}
      {step.name === "saved" && <Saved saving={step.saving} onDone={startOver} />}
    </Page>
  );
}
