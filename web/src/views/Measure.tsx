// The program's commands `selftest` and `profile`.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Download } from "../parts/Download";
import { Field } from "../parts/Field";
import { Formula } from "../parts/Formula";
import { Message, Status } from "../parts/Status";
import { patient } from "../solver/client";
import { USUAL } from "../solver/machine";
import type { Profile, Request } from "../solver/protocol";
import { useJob } from "../solver/useJob";

export default function Measure(): JSX.Element {
  useEffect(() => void patient.start(), []);
  const [gpuMemory, setGpuMemory] = useState("1G");
  const [seconds, setSeconds] = useState("60");
  const [request, setRequest] = useState<Request<"selftest" | "profile">>();
  const job = useJob(patient, request);

  const machine = { ...USUAL, device: "gpu", gpuMemory } as const;
  const json = job.state === "done" ? job.answer : undefined;
  const profile = json ? (JSON.parse(json) as Profile) : undefined;
  const tests =
    profile?.selftest ??
    job.rows.map(({ name, passed }) => ({ name: String(name), passed: passed === true }));

  return (
    <div class="columns">
      <section class="card" aria-label="Measurement">
        <div class="controls">
          <button type="button" onClick={() => setRequest({ ask: "selftest", machine })}>
            Test it
          </button>
          <button
            type="button"
            class="primary"
            onClick={() => setRequest({ ask: "profile", machine, seconds })}
          >
            Test and measure it
          </button>
          <span class="gap" />
          <Field label="Seconds" size={3} value={seconds} onChange={setSeconds} />
          <Field label="GPU memory" size={4} value={gpuMemory} onChange={setGpuMemory} />
        </div>
        <Status job={job} />
        {job.state === "running" && job.notes.length > 0 && (
          <p class="aside">
            <Message text={job.notes.at(-1) ?? ""} />
          </p>
        )}
        {profile && json && <Figures profile={profile} json={json} />}

        {tests.length > 0 && (
          <ul class="tests" aria-label="Tests">
            {tests.map(({ name, passed }) => (
              <li key={name}>
                {passed ? "✓" : "✗"} {name} {!passed && <strong>disagrees with the CPU</strong>}
              </li>
            ))}
          </ul>
        )}
        {job.state === "done" && !profile && (
          <p role="status" class="news">
            {tests.every((test) => test.passed)
              ? "Your GPU agrees with the CPU in every test."
              : "Your GPU computes wrongly here."}
          </p>
        )}
      </section>

      <aside>
        <h2>Measure my GPU</h2>
        <p>
          The test solves small games twice, on your GPU and on the CPU, and compares every answer.
        </p>
        <p>The measurement then races the two on the largest game that the GPU holds.</p>
        <p>
          Its report stays with you. We would be glad of a copy, above all from a GPU that fails.
        </p>
      </aside>
    </div>
  );
}

function Figures({ profile, json }: { profile: Profile; json: string }): JSX.Element {
  const rate = (lap: Profile["cpu"]) => {
    if (!lap) return "–";
    if (lap.states_per_second === null) return "Too few positions for a rate; give it more seconds";
    return `${lap.states_per_second.toLocaleString("en", { notation: "compact", compactDisplay: "long" })} positions a second`;
  };
  return (
    <>
      {profile.error && (
        <div role="alert" class="notice fault">
          <Message text={profile.error} />
        </div>
      )}
      <dl class="figures">
        <dt>Adapter</dt>
        <dd>
          {profile.adapter.name} ({profile.adapter.kind})
        </dd>
        <dt>Game</dt>
        <dd>{profile.job ? <Formula text={`n=${profile.job.n}`} /> : "–"}</dd>
        <dt>GPU</dt>
        <dd>{rate(profile.gpu)}</dd>
        <dt>CPU</dt>
        <dd>{rate(profile.cpu)}</dd>
        {profile.tests_left_out.length > 0 && (
          <>
            <dt>No time to test</dt>
            <dd>{profile.tests_left_out.join(", ")}</dd>
          </>
        )}
      </dl>
      <p>
        <Download name="my-gpu.json" contents={() => `${json}\n`}>
          Save the report
        </Download>
      </p>
    </>
  );
}
