// An interceptor that counts iterations, and says how the job ended.
//
//   make && guagua run ping -D guagua.master.intercepters=plugin.wasm

import { define, Interceptor, job, log, metric, Outcome, Result, State, Writer } from "./guagua";

class Reporter extends Interceptor {
  state: State = State.Stateless;

  afterIteration(result: Result, replacement: Writer): void {
    metric("iterations_seen", job.iteration);
  }

  afterApplication(outcome: Outcome): void {
    const names = ["succeeded", "failed", "interrupted"];
    log.info(`the job has ended: outcome=${names[outcome]} iterations=${job.iteration}`);
  }
}

define("my-plugin", "Counts iterations, and says how the job ended.").interceptor = new Reporter();
