// The program's commands `selftest` and `profile`.

import type { JSX } from "preact";
import { type Address, amend, now } from "../address";
import { Download } from "../parts/Download";
import { Field } from "../parts/Field";
import { Formula } from "../parts/Formula";
import { Message, Status } from "../parts/Status";
import type { Job } from "../solver/job";
import { machineOf } from "../solver/machine";
import type { MachineWords, Profile } from "../solver/protocol";
import { useLasting } from "../solver/useLasting";

const SECONDS = "60";
const GPU_MEMORY = "1G";
const SETTINGS = ["gpu_memory"];

function machine(): MachineWords {
  return machineOf({ device: "gpu", gpu_memory: now().gpu_memory ?? GPU_MEMORY });
}

export default function Measure({ address }: { address: Address }): JSX.Element {
  const testing = useLasting<"selftest">();
  const measuring = useLasting<"profile">();
  const test = () => testing.begin({ machine: machine(), call: { to: "selftest" } });
  const measure = () => {
    const seconds = now().seconds ?? SECONDS;
    measuring.begin({ machine: machine(), call: { to: "profile", seconds } });
  };

  // Two jobs on one GPU would spoil the measurement.
  const jobs: (Job | undefined)[] = [testing.tried, testing.kept, measuring.tried, measuring.kept];
  const isBusy = jobs.some((job) => job?.state === "running");
  const report = measuring.kept?.answer;
  const tested = testing.kept;

  return (
    <div class="columns">
      <section class="card" aria-label="Measurement">
        <div class="controls">
          <button type="button" aria-disabled={isBusy} onClick={() => isBusy || test()}>
            Test it
          </button>
          <button
            type="button"
            class="primary"
            aria-disabled={isBusy}
            onClick={() => isBusy || measure()}
          >
            Test and measure it
          </button>
          <span class="gap" />
          <Field
            label="Seconds"
            size={3}
            value={address.seconds ?? SECONDS}
            onCommit={(seconds) => amend({ seconds })}
          />
          <Field
            label="GPU memory"
            size={4}
            value={address.gpu_memory ?? GPU_MEMORY}
            onCommit={(gpu_memory) => amend({ gpu_memory })}
          />
        </div>
        {jobs.map((job, nth) => (
          <div key={nth}>
            <Status job={job} settings={SETTINGS} />
            {job?.state === "running" && job.notes.length > 0 && (
              <p class="aside">
                <Message text={job.notes.at(-1) ?? ""} />
              </p>
            )}
          </div>
        ))}

        {tested && <Tests label="Tests" tests={tested.tests} />}
        {tested?.state === "done" && (
          <p role="status" class="news">
            {tested.answer
              ? "Your GPU agrees with the CPU in every test."
              : "Your GPU computes wrongly here."}
          </p>
        )}
        {report && <Figures profile={report[0]} json={report[1]} />}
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

function Tests({ label, tests }: { label: string; tests: Job["tests"] }): JSX.Element {
  return (
    <ul class="tests" aria-label={label}>
      {tests.map(({ name, passed }) => (
        <li key={name}>
          {passed ? "✓" : "✗"} {name} {!passed && <strong>disagrees with the CPU</strong>}
        </li>
      ))}
    </ul>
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
          <Message text={profile.error} settings={SETTINGS} />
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
      <Tests label="The tests of the report" tests={profile.selftest} />
      <p>
        <Download name="my-gpu.json" contents={() => `${json}\n`}>
          Save the report
        </Download>
      </p>
    </>
  );
}
