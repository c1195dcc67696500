// Early stopping: an interceptor for the master, which halts the job once the
// "loss" in the master's results has stopped falling.
//
//   make -C examples/wasm/early-stopping
//   guagua run logistic -i data.csv -D early-stopping.delta=0.001 \
//       -D guagua.master.intercepters=examples/wasm/early-stopping/plugin.wasm

import {
  define,
  fail,
  Interceptor,
  job,
  log,
  Result,
  setHalt,
  State,
  Value,
  Writer,
} from "../../../plugins/sdk/assemblyscript/guagua";

const plugin = define("early-stopping", "Halts the job once the master's loss has stopped falling.");
const delta = plugin
  .float("early-stopping.delta", "0", "A loss improves on the best if it is lower by more than this.")
  .atLeast("0");
const patience = plugin
  .int("early-stopping.patience", "5", "The job halts after this many iterations in a row with no improvement.")
  .atLeast("1");

class EarlyStopping extends Interceptor {
  state: State = State.Saved;
  // Only an improvement changes the best, so small gains can add up to one.
  best: f64 = Infinity;
  waited: i64 = 0;

  start(): void {
    if (job.task != 0) fail("it belongs on the master: list it in guagua.master.intercepters");
  }

  afterIteration(result: Result, replacement: Writer): void {
    if (result.isNil("loss")) return; // there is no loss yet
    const loss = result.float("loss");
    if (loss < this.best - delta.value) {
      this.best = loss;
      this.waited = 0;
    } else if (++this.waited >= patience.value) {
      log.info(`halting: the loss has not improved on ${this.best} for ${this.waited} iterations`);
      setHalt();
    }
  }

  save(saved: Writer): void {
    saved.float("best", this.best).int("waited", this.waited);
  }

  restore(saved: Value): void {
    this.best = saved.float("best");
    this.waited = saved.int("waited");
  }
}

plugin.interceptor = new EarlyStopping();
