import type { Outcome } from "../api/responses.js";
import { Badge, Value } from "../widgets.js";

export const CommandOutcome = ({ outcome }: { outcome: Outcome }) => (
  <>
    <Badge word={outcome.accepted ? "accepted" : "refused"} /> <bdi>{outcome.reason}</bdi>
    {outcome.reply !== null && <Value of={outcome.reply} />}
    {outcome.repeated && " It had been sent before, so nothing was done again."}
  </>
);
