// A running sum. Each worker adds its numbers to the last sum, and the master
// adds up the workers.
//
//   make && guagua run plugin.wasm -i numbers.txt -c 10

import { define, fail, Input, Master, nextLine, parseInteger, Result, setHalt, State, Worker, Writer } from "./guagua";

const plugin = define("my-plugin", "A running sum of one number on each line.");
const limit = plugin.int("my-plugin.limit", "1000000", "The job halts above this sum.");

function add(a: i64, b: i64): i64 {
  if (b > 0 ? a > i64.MAX_VALUE - b : a < i64.MIN_VALUE - b) fail("the sum does not fit in 64 bits");
  return a + b;
}

class SumWorker extends Worker {
  state: State = State.Stateless;
  share: i64 = 0;

  start(): void {
    for (let line = nextLine(); line !== null; line = nextLine()) {
      const text = line.trim();
      if (text != "") this.share = add(this.share, parseInteger(text));
    }
  }

  compute(last: Result, result: Writer): void {
    result.int("sum", add(this.share, last.int("sum")));
  }
}

class SumMaster extends Master {
  state: State = State.Stateless;

  compute(last: Result, result: Writer): void {
    let sum: i64 = 0;
    for (let part = this.nextResult(); part; part = this.nextResult()) sum = add(sum, part.int("sum"));
    result.int("sum", sum);
    if (sum > limit.value) setHalt();
  }
}

plugin.input = Input.Lines;
plugin.worker = new SumWorker();
plugin.master = new SumMaster();
