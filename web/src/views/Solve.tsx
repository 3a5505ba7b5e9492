// The program's commands `solve`, `layers`, `map` and `estimate`.

import type { JSX } from "preact";
import { type Address, amend, now } from "../address";
import { Choice, Field, Tick } from "../parts/Field";
import { Formula } from "../parts/Formula";
import { USUAL } from "../solver/machine";
import { useLasting } from "../solver/useLasting";
import { formOf, isAsked, letterOf } from "./solve/form";
import { Attempt, Result, Size } from "./solve/Result";

const QUESTIONS = { winners: "Who wins", layers: "Layers", map: "Map" };
const LAYERS = { depth: "depth", pieces: "pieces", grundy: "Grundy value" };
const DEVICES = { auto: "Whichever is quicker", gpu: "WebGPU", cpu: "CPU" };

export default function Solve({ address }: { address: Address }): JSX.Element {
  const { question, by, countsOnly, n } = formOf(address);
  const { position = "", device, memory, gpu_memory } = address;
  const solving = useLasting<"rows">();
  const sizing = useLasting<"rows">();

  // Enter commits a field and submits at once, so the address is read afresh.
  const submit = (event: Event) => {
    event.preventDefault();
    solving.begin(letterOf(now(), "answer"));
  };
  const size = sizing.tried ?? sizing.kept;

  return (
    <>
      <form class="card" onSubmit={submit}>
        <div class="controls">
          <Choice
            label="Question"
            value={question}
            options={QUESTIONS}
            onChange={(question) => amend({ question })}
          />
          {question === "layers" && (
            <>
              <Choice label="by" value={by} options={LAYERS} onChange={(by) => amend({ by })} />
              <Tick
                label="Counts only"
                isOn={countsOnly}
                onChange={(isOn) => amend({ counts: isOn ? "only" : "" })}
              />
            </>
          )}
          <Field
            label={<Formula text="n=" />}
            size={9}
            value={n ?? ""}
            onCommit={(n) => amend({ n })}
          />
          <Choice
            label="on"
            value={device ?? USUAL.device}
            options={DEVICES}
            onChange={(device) => amend({ device })}
          />
          <span class="gap" />
          <button type="submit" class="primary">
            Solve
          </button>
          <button
            type="button"
            disabled={countsOnly}
            onClick={() => sizing.begin(letterOf(now(), "estimate"))}
          >
            Will it fit?
          </button>
        </div>
        {/* It opens for a link that uses it, and never shuts by itself. */}
        <details
          ref={(own) => void (own && (position || memory || gpu_memory) && (own.open = true))}
        >
          <summary>Another start, and memory</summary>
          <div class="controls">
            <Field
              label="From"
              size={16}
              value={position}
              placeholder="1^n+2^3"
              onCommit={(position) => amend({ position })}
            />
            <Field
              label="Memory"
              size={6}
              value={memory ?? USUAL.memory}
              onCommit={(memory) => amend({ memory })}
            />
            <Field
              label="GPU memory"
              size={6}
              value={gpu_memory ?? USUAL.gpu_memory}
              onCommit={(gpu_memory) => amend({ gpu_memory })}
            />
          </div>
        </details>
      </form>

      {size && JSON.stringify(size.letter) === JSON.stringify(letterOf(address, "estimate")) && (
        <Size job={size} />
      )}
      {solving.tried && (solving.tried.state === "running" || isAsked(solving.tried, address)) && (
        <Attempt job={solving.tried} />
      )}
      {solving.kept && (
        <Result job={solving.kept} isEarlier={!isAsked(solving.kept, address) || !!solving.tried} />
      )}
    </>
  );
}
