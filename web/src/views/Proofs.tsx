// A proof for every n: one of the atlas, which is checked again here, or a new one for the chosen game.

import type { JSX } from "preact";
import { type Address, amend, gameOf, go, subjectOf } from "../address";
import { Choice } from "../parts/Field";
import { Status } from "../parts/Status";
import { useAnswer } from "../solver/useJob";
import { ATLAS, useCertificate } from "./proofs/atlas";
import { Stepper } from "./proofs/Stepper";

const OPTIONS = {
  "": "A new one, for any game",
  ...Object.fromEntries([...ATLAS].map(([key, { title }]) => [key, title])),
};

export default function Proofs({ address }: { address: Address }): JSX.Element {
  const subject = subjectOf(address);
  const isUnchosen = Object.values(gameOf(address)).every((setting) => !setting);
  const key = address.proof ?? (isUnchosen ? "fibonacci" : "");
  const entry = ATLAS.get(key);

  const text = useCertificate(entry?.file);
  const isMissing = key !== "" && (!entry || text === null);
  const job = useAnswer<"certificate" | "prove">(
    key === ""
      ? { ask: "prove", subject }
      : entry && text
        ? { ask: "certificate", text, seats: entry.seats }
        : undefined,
  );

  const choose = (proof: string) =>
    go({ ...address, game: address.game ?? subject.game, proof, step: "" });
  return (
    <>
      <div class="controls">
        <Choice<string> label="Proof" value={key} options={OPTIONS} onChange={choose} />
      </div>
      <Status job={job} />
      {isMissing && (
        <p role="alert" class="notice fault">
          That proof could not be found in the atlas.
        </p>
      )}
      {job.state === "done" &&
        (job.answer ? (
          <Stepper
            proof={job.answer}
            step={Number.parseInt(address.step ?? "") || 0}
            onStep={(step) => amend({ ...address, step: String(step || "") })}
          />
        ) : (
          <p role="status" class="news">
            Strategy stealing found no proof here. That says nothing of who wins.
          </p>
        ))}
    </>
  );
}
