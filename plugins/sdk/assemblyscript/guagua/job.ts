// The job's description, and a worker's input.

import { aim, incoming } from "./buffer";
import * as host from "./guagua";
import { call, fail } from "./services";
import { Value } from "./value";

export class Feature {
  readonly name: string;
  /** In the input's units, as is the deviation. */
  readonly mean: f64;
  readonly deviation: f64;

  constructor(feature: Value) {
    this.name = feature.text("name");
    this.mean = feature.float("mean");
    this.deviation = feature.float("deviation");
  }
}

export class Table {
  /** Of the whole job. */
  rows: i64 = 0;
  features: Feature[] = [];
  label: string = "";
  /** A class label is an index into these. */
  classes: string[] = [];
  numericClasses: bool = false;
}

class Job {
  id: string = "";
  /** 0 is the master, and workers count from 1. */
  task: i32 = 0;
  attempt: i32 = 0;
  workers: i32 = 0;
  iteration: i32 = 0;
  /** The limit. */
  iterations: i32 = 0;
  /** Is empty unless the plugin reads one. */
  readonly table: Table = new Table();
}

/** Is filled in before a plugin starts. */
export const job = new Job();

export function setUpJob(setup: Value): void {
  job.id = setup.text("job");
  job.task = <i32>setup.int("task");
  job.attempt = <i32>setup.int("attempt");
  job.workers = <i32>setup.int("workers");
  job.iterations = <i32>setup.int("iterations");
  if (!setup.has("table")) return;
  const table = setup.get("table");
  job.table.rows = table.int("rows");
  job.table.features = table.items("features").map<Feature>((feature: Value) => new Feature(feature));
  job.table.label = table.text("label");
  job.table.classes = table.texts("classes");
  job.table.numericClasses = table.bool("numeric_classes");
}

/** Returns the worker's next line. It is null after the last, and after a failure, which then names the line. */
export function nextLine(): string | null {
  if (call.failed || host.next_line() < 0) return null;
  incoming.read(host.Slot.In);
  return String.UTF8.decodeUnsafe(incoming.start, incoming.length);
}

/** Reads a decimal integer, or fails the hook. The language's own parsers accept anything. */
export function parseInteger(text: string): i64 {
  const negative = text.startsWith("-");
  const first = negative || text.startsWith("+") ? 1 : 0;
  const most: u64 = <u64>i64.MAX_VALUE + (negative ? 1 : 0);
  let n: u64 = 0;
  let i = first;
  for (; i < text.length; i++) {
    const digit = <u64>(text.charCodeAt(i) - 0x30);
    if (digit > 9 || n > (most - digit) / 10) break;
    n = 10 * n + digit;
  }
  if (i > first && i == text.length) return negative ? -(<i64>n) : <i64>n;
  fail(`"${text.slice(0, 40)}" is not a 64-bit integer`);
  return 0;
}

/** Some of a worker's rows. They are read-only, and last until the next call of block. */
export class Block {
  rows: i32 = 0;
  /** Row after row. */
  readonly features: Float64Array = new Float64Array(0);
  /** Is empty if the table has no label. */
  readonly labels: Float64Array = new Float64Array(0);
}

const current = new Block();

/** Returns a block of the worker's table, counting from 0, or null if there are no more. */
export function block(index: i32): Block | null {
  const addresses = memory.data(8, 4);
  const rows = (current.rows = host.block(index, addresses));
  const labels = load<usize>(addresses, 4);
  aim(current.features, load<usize>(addresses), 8 * rows * job.table.features.length);
  aim(current.labels, labels, labels ? 8 * rows : 0);
  return rows > 0 ? current : null;
}
