import type { JSX } from "preact";
import { account } from "../../account/session";
import { ledger } from "../../library/store";
import { storedStanding, world } from "../../publishing/state";
import { DeletionSection } from "../account/leaving";
import { ResearchConsent } from "../account/ResearchConsent";
import { Page } from "../parts/Page";
import { ChoiceSection } from "./ChoiceSection";
import { OwnFigures } from "./OwnFigures";
import "./privacy.css";
import { StoredSection } from "./StoredSection";

function Limits(): JSX.Element {
  return (
    <section class="section stack">
      <h2>What blurring does not do</h2>
      <ul class="prose limits">
        <li>The server knows your policy, when you sign in, and roughly how much you store.</li>
        <li>
          Other members may work out parts of a published profile from their own recommendations, or by comparing the
          site from one day to the next. That is easier on a small site.
        </li>
        <li>Withdrawing cannot call back a copy that someone has already made, such as a backup.</li>
        <li>
          Whoever controls the server could send your browser a different program. If you will not trust that, publish
          with the Python client, which runs on your own machine.
        </li>
      </ul>
    </section>
  );
}

export function PrivacyPage(): JSX.Element {
  const [member, known, standing] = [account.value, world.value, storedStanding.value];
  return (
    <Page
      key={member?.id}
      kicker="Privacy"
      title="What you share"
      lede="Your recommendations are worked out on this device, from your true ratings, whatever you choose here. What you share improves everyone else’s."
      width="medium"
    >
      {member && known && <StoredSection world={known} />}
      <ChoiceSection />
      {ledger.value && known && (standing === "current" || standing === "behind") && (
        <OwnFigures ledger={ledger.value} world={known} />
      )}
      <Limits />
      {member && (
        <section class="section stack">
          <h2>Research</h2>
          <ResearchConsent />
        </section>
      )}
      {member && <DeletionSection name={member.name} />}
    </Page>
  );
}
