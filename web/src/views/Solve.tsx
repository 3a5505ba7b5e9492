// The program's commands `solve`, `layers`, `map` and `estimate`.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Address, amend, type Settings, subjectOf } from "../address";
import { Download } from "../parts/Download";
import { Choice, Field } from "../parts/Field";
import { Formula } from "../parts/Formula";
import { command, Refusal } from "../parts/Refusal";
import { Message, Status } from "../parts/Status";
import { patient } from "../solver/client";
import { USUAL } from "../solver/machine";
import type { Estimate, Inquiry, Machine, Request } from "../solver/protocol";
import { type Job, useJob } from "../solver/useJob";
import { Layers } from "./solve/Layers";
import { whole } from "./solve/Table";
import { Winners } from "./solve/Winners";

const QUESTIONS = { winners: "Who wins", layers: "Layers", map: "Map" };
const LAYERS = { depth: "depth", pieces: "pieces", grundy: "Grundy value" };
const DEVICES = { auto: "Whichever is quicker", gpu: "WebGPU", cpu: "CPU" };

type Task = Request<"solve" | "map" | "estimate"> & { machine: Machine };

function nativeCommand(task: Task): string {
  if (task.ask === "map") return command(["map", "--output", "map.svg"], task);
  return command([task.layers ? "layers" : "solve"], task);
}

export default function Solve({ address }: { address: Address }): JSX.Element {
  useEffect(() => void patient.start(), []);
  const subject = subjectOf(address);
  const isOrdered = subject.game === "ordered" && !subject.rules;

  // The fields are read when a button is pressed, which may be before the address has followed them.
  const [form, setForm] = useState<Settings>(address);
  useEffect(() => setForm(address), [address]);
  const change = (settings: Settings) => {
    setForm({ ...form, ...settings });
    amend({ ...address, ...settings });
  };
  const { position, question = "winners", by = isOrdered ? "pieces" : "depth" } = form;
  const n = form.n || (position ? undefined : question === "winners" ? "2..20" : "20");

  const countsOnly = question === "layers" && Boolean(form.counts);

  const [machine, setMachine] = useState(USUAL);
  const [task, setTask] = useState<Task>();
  const job = useJob(patient, task);
  const start = (ask: Task["ask"]) => {
    const starts = { n, position: position || undefined };
    const layers = question === "layers" ? by : undefined;
    setTask({ ask, subject, starts, layers, countsOnly, machine });
  };

  const submit = (event: Event) => {
    event.preventDefault();
    start(question === "map" ? "map" : "solve");
  };

  return (
    <>
      <form class="card" onSubmit={submit}>
        <div class="controls">
          <Choice<string>
            label="Question"
            value={question}
            options={QUESTIONS}
            onChange={(question) => change({ question })}
          />
          {question === "layers" && (
            <>
              <Choice<string>
                label="by"
                value={by}
                options={LAYERS}
                onChange={(by) => change({ by })}
              />
              <label>
                <input
                  type="checkbox"
                  checked={countsOnly}
                  onChange={() => change({ counts: countsOnly ? "" : "only" })}
                />
                <span>Counts only</span>
              </label>
            </>
          )}
          <Field
            label={<Formula text="n=" />}
            size={9}
            value={n ?? ""}
            onChange={(n) => change({ n })}
          />
          <Choice
            label="on"
            value={machine.device}
            options={DEVICES}
            onChange={(device) => setMachine({ ...machine, device })}
          />
          <span class="gap" />
          <button type="submit" class="primary">
            Solve
          </button>
          <button type="button" disabled={countsOnly} onClick={() => start("estimate")}>
            Will it fit?
          </button>
        </div>
        <details>
          <summary>Another start, and memory</summary>
          <div class="controls">
            <Field
              label="From"
              size={16}
              value={position ?? ""}
              placeholder="1^n+2^3"
              onChange={(position) => change({ position })}
            />
            <Field
              label="Memory"
              size={6}
              value={machine.memory}
              onChange={(memory) => setMachine({ ...machine, memory })}
            />
            <Field
              label="GPU memory"
              size={6}
              value={machine.gpuMemory}
              onChange={(gpuMemory) => setMachine({ ...machine, gpuMemory })}
            />
          </div>
        </details>
      </form>
      {task && <Result task={task} job={job} />}
    </>
  );
}

function Result({ task, job }: { task: Task; job: Job<Task["ask"]> }): JSX.Element {
  const { subject, starts, layers, countsOnly } = task;
  const inquiry: Inquiry = { subject, starts, layers, countsOnly };
  if (job.fault?.kind === "tooLarge" && job.rows.length === 0) {
    return (
      <Refusal
        fault={job.fault}
        inquiry={inquiry}
        machine={task.machine}
        command={nativeCommand(task)}
      />
    );
  }

  const answer = job.state === "done" ? job.answer : undefined;
  const Rows = task.layers ? Layers : Winners;
  return (
    <section aria-label="Result">
      <Status job={job} />
      {answer && "svg" in answer && <MapFigure svg={answer.svg} />}
      {answer && "fits" in answer && <Size estimate={answer} />}
      {job.rows.length > 0 && <Rows inquiry={inquiry} rows={job.rows} />}

      {job.state === "done" && (
        <p class="aside method">
          {job.notes.map((note) => (
            <span key={note}>
              <Message text={note} />.{" "}
            </span>
          ))}
          <span role="timer">{job.seconds?.toFixed(2)} s.</span> <code>{nativeCommand(task)}</code>
        </p>
      )}
    </section>
  );
}

function Size({ estimate: { states, size, home, fits } }: { estimate: Estimate }): JSX.Element {
  return (
    <p role="status" class="news">
      It has {whole(states)} positions and needs {size}, which{" "}
      {fits ? `fits in ${home}` : "does not fit"}.
    </p>
  );
}

function MapFigure({ svg }: { svg: string }): JSX.Element {
  return (
    <figure>
      <img
        class="map"
        alt="Who wins, by the counts of two terms"
        src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
      />
      <figcaption class="controls">
        <Download name="map.svg" contents={() => svg}>
          SVG
        </Download>
      </figcaption>
    </figure>
  );
}
